"""Runs targets under their limits, on this machine or on Dask, and says how each run ended."""
