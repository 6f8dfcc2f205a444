"""Plays a second implementation in step with a target's game, and reports where they differ."""
