"""The engine's loop, the turn, and the end of the battle."""
