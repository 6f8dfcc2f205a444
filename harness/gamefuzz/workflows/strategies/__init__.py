"""Taint-guided strategies and their payoffs, after Becker et al., "Improving Fuzz Testing using
Game Theory". A message is a trace of moves, and the game model is its grammar.
"""
