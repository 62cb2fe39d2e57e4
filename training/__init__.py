"""Imitation, PPO, self-play and checkpoints."""

from dreadfield.training.league import League
from dreadfield.training.learner import GuidedPPO
from dreadfield.training.policy import EntityPolicy
from dreadfield.training.settings import Settings
from dreadfield.training.trainer import Trained, resume, train

__all__ = ["EntityPolicy", "GuidedPPO", "League", "Settings", "Trained", "resume", "train"]
