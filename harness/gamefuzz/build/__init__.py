"""Turns sources into binaries, with recipes, toolchains and the build cache."""
