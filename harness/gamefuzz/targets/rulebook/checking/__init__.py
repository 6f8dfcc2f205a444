"""What a driver with checks adds to a plain one.

`hooks` and `layout` read the game, `emitter` writes the RL that calls its hooks, and the C in c/
judges their results and walks the game's frame.
"""
