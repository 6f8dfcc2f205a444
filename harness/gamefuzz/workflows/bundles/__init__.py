"""Packs an experiment into one archive, from which it can be checked and run again elsewhere."""
