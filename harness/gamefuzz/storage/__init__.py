"""Reads and writes a results folder, with its manifest, trial rows and findings."""
