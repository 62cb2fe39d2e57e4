"""Learning to copy a player from its advice: python examples/imitation.py --teacher tactician

The pupil plays the games and the teacher says what it would have done, so the pupil learns to mend its own mistakes.
"""

import gymnasium as gym
import torch
import typer
from torch import Tensor, nn

from dreadfield.agents import Policy, load_player
from dreadfield.agents.pointer import EntityExtractor, PointerHead
from dreadfield.engine import load_scenario
from dreadfield.evaluation.matches import match


def train(
    scenario: str,
    teacher: str,
    observation: str,
    steps: int,
    seed: int,
    games: int = 256,
    optimizer_class: type[torch.optim.Optimizer] = torch.optim.Adam,
) -> tuple[Policy, list[float]]:
    """The pupil, and for each batch how often it agreed with the teacher before it was told."""
    torch.manual_seed(seed)
    envs = gym.make_vec(
        "dreadfield.envs:Dreadfield-v1", games, scenario=scenario, observation=observation, autoreset_mode="SameStep"
    )
    extractor = EntityExtractor(envs.single_observation_space)
    network = nn.Sequential(extractor, PointerHead(extractor))
    optimizer, adviser, agreement = optimizer_class(network.parameters(), lr=0.003), load_player(teacher, seed), []

    def logits_of(observations: object, masks: object) -> Tensor:
        return network(torch.tensor(observations)).masked_fill(torch.tensor(masks) == 0, -1e9)

    observations, info = envs.reset(seed=seed * games)
    for _ in range(0, steps, games):
        logits, lessons = logits_of(observations, info["action_mask"]), torch.tensor(envs.unwrapped.advice(adviser))
        agreement.append((logits.argmax(-1) == lessons).float().mean().item())
        optimizer.zero_grad()
        nn.functional.cross_entropy(logits, lessons).backward()
        optimizer.step()
        observations, *_, info = envs.step(torch.distributions.Categorical(logits=logits).sample().numpy())
    return Policy(lambda *inputs: logits_of(*inputs).argmax(-1), layout=envs.unwrapped.layout), agreement


def main(
    scenario: str = "skirmish",
    teacher: str = "tactician",
    observation: str = "full",
    steps: int = 500_000,
    seed: int = 0,
) -> None:
    pupil, agreement = train(scenario, teacher, observation, steps, seed)
    print(f"It agrees with {teacher} on {torch.tensor(agreement[-100:]).mean():.0%} of its last decisions.")
    print(match(load_scenario(scenario), pupil, load_player(teacher), games=1000, seed=seed))


if __name__ == "__main__":
    typer.run(main)
