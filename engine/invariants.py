"""The released path of `flaw_in`."""

from dreadfield.engine.analysis.invariants import Flaw, flaw_in

__all__ = ["Flaw", "flaw_in"]
