"""Filling in the columns of an observation."""
