"""Hunting bugs in one game: search, confirm without the driver's help, shrink, save, replay."""
