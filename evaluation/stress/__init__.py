"""The search for a scenario's dominant strategies."""

from dreadfield.evaluation.stress.hunt import Brief, stress

__all__ = ["Brief", "stress"]
