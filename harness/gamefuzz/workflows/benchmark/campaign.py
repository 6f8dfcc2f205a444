"""The former home of `was_starved`."""

from gamefuzz.workflows.benchmark.dispatch import was_starved

__all__ = ["was_starved"]
