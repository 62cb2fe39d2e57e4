"""Imitation, PPO, self-play and checkpoints."""

from dreadfield.training.settings import Settings
from dreadfield.training.trainer import Trained, resume, train

__all__ = ["Settings", "Trained", "resume", "train"]
