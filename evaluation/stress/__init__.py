"""The search for a scenario's dominant strategies."""

from dreadfield.evaluation.stress.pipeline import Brief, stress

__all__ = ["Brief", "stress"]
