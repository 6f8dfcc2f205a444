"""The kinds of target, one folder for each framework that a game can be written in."""
