"""What a change to a scenario does to play."""
