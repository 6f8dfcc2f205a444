# Arguments of every shape.
import collections.vector
import bounded_arg
import math.numeric
import string

enum Colour:
    red
    green
    blue

cls Piece:
    Colour colour
    BInt<2, 5> size
    Bool[2] flags

act play() -> Game:
    frm total = 0
    while total < 6:
        actions:
            act place(Piece piece, Byte weight)
            if piece.flags[1]:
                total = total + 1

            act say(String words, Float volume)
            if words.size() > 0 and words.get(0) == '%' and sqrt(volume) > 2.0:
                total = total + 1

            act list(Vector<Int> numbers, Int | Piece extra)
            if numbers.size() > 1 and numbers.get(1) == 77:
                total = total + 1
