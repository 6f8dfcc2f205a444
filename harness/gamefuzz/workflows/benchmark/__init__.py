"""Plans the trials of an experiment, and runs them on this machine or on a cluster."""
