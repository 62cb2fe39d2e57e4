"""When a player takes a risk, and whether it should."""
