"""A battle as other programs play and read it."""
