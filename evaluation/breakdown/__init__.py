"""What happens inside games: what each unit and weapon achieves, and the shape of a game."""
