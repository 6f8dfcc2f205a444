"""Figures, tables and pages, all made from a results folder alone."""

DEFAULT_REPORTS = 5
"""For how many of the newest runs a dashboard draws the reports that it lacks."""
