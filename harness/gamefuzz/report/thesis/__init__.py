"""The sections of a report that compare an experiment with the thesis."""
