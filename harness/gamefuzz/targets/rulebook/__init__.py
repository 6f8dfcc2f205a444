"""The fuzzer generator for RuleBook, after chapter 4 of Cebeci's thesis.

rlc's typed dump -> `dump` -> `model` -> `bounds` -> `driver` -> RL source, which rlc compiles.
"""
