"""Reads a YAML config into a typed experiment."""

from gamefuzz.config.loading import load_experiment, shipped_configs

__all__ = ["load_experiment", "shipped_configs"]
