"""Finds bugs in one game: search, confirm without the fuzzing driver, shrink, save and replay."""
