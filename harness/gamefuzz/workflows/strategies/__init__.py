"""Taint-guided strategies and their payoffs, after Becker et al., "Improving Fuzz Testing using
Game Theory". They see a game or a program only through `gamefuzz.model.tracing`.
"""
