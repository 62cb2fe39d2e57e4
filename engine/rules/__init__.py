"""The rules, one family a file. Each function is compiled; a docstring opens with the id of its rule."""
