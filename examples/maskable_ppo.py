"""Stock MaskablePPO with the pointer network: python examples/maskable_ppo.py --steps 1000000"""

import typer
from sb3_contrib import MaskablePPO

from dreadfield.agents import load_player
from dreadfield.agents.pointer import PointerPolicy
from dreadfield.engine import load_scenario
from dreadfield.envs.sb3 import DreadfieldVecEnv
from dreadfield.evaluation.matches import match


def train(scenario: str, opponent: str, observation: str, steps: int, seed: int, games: int = 128) -> MaskablePPO:
    envs = DreadfieldVecEnv(games, scenario, opponent, shaping=0.005, observation=observation)
    model = MaskablePPO(
        PointerPolicy,
        envs,
        n_steps=32,
        batch_size=4 * games,
        n_epochs=2,
        learning_rate=lambda left: 0.002 * left,
        gamma=1.0,
        gae_lambda=0.8,  # The dice make rewards noisy, so lean on the value head.
        ent_coef=0.003,
        seed=seed,
        verbose=1,
    )
    return model.learn(steps, log_interval=10)


def main(
    scenario: str = "skirmish",
    opponent: str = "tactician",
    observation: str = "full",
    steps: int = 1_000_000,
    seed: int = 0,
    save: str | None = None,
) -> None:
    model = train(scenario, opponent, observation, steps, seed)
    if save:
        model.save(save)
    print(match(load_scenario(scenario), load_player(model), load_player(opponent), games=1000, seed=seed))


if __name__ == "__main__":
    typer.run(main)
