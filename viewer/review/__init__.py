"""Reviewing a game: the chance to win as it went, each side's mistakes, and the luck of the dice."""

from dreadfield.viewer.review.report import Review

__all__ = ["Review"]
