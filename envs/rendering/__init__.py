"""A battle drawn as text or as a picture."""
