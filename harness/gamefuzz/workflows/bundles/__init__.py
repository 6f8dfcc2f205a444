"""Reproducibility bundles: an experiment in one archive, and checking it elsewhere."""
