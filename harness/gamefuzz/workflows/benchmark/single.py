"""The former home of `run_trial`."""

from gamefuzz.workflows.benchmark.trial import run_trial

__all__ = ["run_trial"]
