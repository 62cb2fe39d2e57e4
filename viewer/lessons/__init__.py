"""Lessons: small battles with a coach. Each is a TOML file here, which docs/review.md describes."""

from dreadfield.viewer.lessons.lesson import LESSONS, Lesson, load_lesson

__all__ = ["LESSONS", "Lesson", "load_lesson"]
