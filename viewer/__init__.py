"""Replays, and play in the browser."""

from dreadfield.viewer.replay import Replay

__all__ = ["Replay"]
