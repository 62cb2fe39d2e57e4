"""From a scenario file to a plan."""
