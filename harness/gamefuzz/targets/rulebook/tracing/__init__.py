"""Builds a RuleBook game into a target that reports where the values of its moves flow."""
