"""The former names of `trial`."""

from gamefuzz.workflows.benchmark.trial import TrialResult, TrialTask, run_trial

__all__ = ["Measurement", "Order", "measure", "run_trial"]
Measurement, Order, measure = TrialResult, TrialTask, TrialTask.run
