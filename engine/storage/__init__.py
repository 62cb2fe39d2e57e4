"""Battles as JSON, by the names of their fields."""
