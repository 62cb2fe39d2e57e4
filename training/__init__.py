"""Imitation, PPO, self-play and checkpoints."""
