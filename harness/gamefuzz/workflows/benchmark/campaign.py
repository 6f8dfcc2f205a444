"""The former names of `dispatch`."""

from gamefuzz.workflows.benchmark.dispatch import Dispatcher, was_starved

__all__ = ["Campaign", "was_starved"]
Campaign = Dispatcher
