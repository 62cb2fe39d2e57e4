"""What a battle is made of: its state, its vocabulary and its rule settings."""
