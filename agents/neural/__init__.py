"""Trained agents: their input, their network and their files."""
