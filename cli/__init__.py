"""The `dreadfield` command: thin, with no logic of its own."""
