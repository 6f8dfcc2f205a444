"""Trials: planning them, running one, and running an experiment here or on a cluster."""
