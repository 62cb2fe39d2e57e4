"""Matches, ratings, decision studies and the stress report."""
