"""Compiling. Only this folder imports Numba, so code that is in the cache runs without it."""
