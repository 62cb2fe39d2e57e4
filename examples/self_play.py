"""PPO in plain torch, with one network in both seats: python examples/self_play.py --scenario tank-duel"""

import gymnasium as gym
import torch
import typer
from torch import Tensor, nn
from torch.distributions import Categorical

from dreadfield.agents import Policy, load_player
from dreadfield.engine import load_scenario
from dreadfield.evaluation.matches import match

ROLLOUT, EPOCHS, MINIBATCHES = 32, 2, 8
LEARNING_RATE, LAMBDA, CLIP, ENTROPY = 0.001, 0.8, 0.2, 0.003


class Network(nn.Module):
    def __init__(self, inputs: int, actions: int, width: int = 128) -> None:
        super().__init__()
        self.body = nn.Sequential(nn.Linear(inputs, width), nn.ReLU(), nn.Linear(width, width), nn.ReLU())
        self.actor, self.critic = nn.Linear(width, actions), nn.Linear(width, 1)

    def forward(self, observations: Tensor, masks: Tensor) -> tuple[Categorical, Tensor]:
        """The chances of the legal actions, and the value for the side to move."""
        hidden = self.body(observations)
        return Categorical(logits=self.actor(hidden).masked_fill(masks == 0, -1e9)), self.critic(hidden).squeeze(-1)


def advantages_of(rewards: Tensor, values: Tensor, carries: Tensor) -> Tensor:
    """Generalised advantages, each for the side that moved. `values` has one more step than the others.

    A carry is 1 if the same side moves next, -1 if the other does, whose gain is this one's loss, and 0 at the end.
    """
    advantages = rewards + carries * values[1:] - values[:-1]
    for step in reversed(range(len(rewards) - 1)):
        advantages[step] += LAMBDA * carries[step] * advantages[step + 1]
    return advantages


@torch.no_grad()
def play(envs: gym.vector.VectorEnv, network: Network, seen: tuple) -> tuple[list[Tensor], tuple]:
    """A rollout from the observations and info last `seen`, and those that it ends with."""
    steps, (observations, info) = [], seen
    for _ in range(ROLLOUT):
        inputs, mover = (torch.tensor(observations), torch.tensor(info["action_mask"])), info["to_move"]
        chances, values = network(*inputs)
        actions = chances.sample()
        observations, rewards, over, _, info = envs.step(actions.numpy())
        carries = torch.tensor(~over * (2 * (info["to_move"] == mover) - 1))
        steps.append((*inputs, actions, chances.log_prob(actions), values, torch.tensor(rewards).float(), carries))
    *played, values, rewards, carries = map(torch.stack, zip(*steps, strict=True))
    last = network(torch.tensor(observations), torch.tensor(info["action_mask"]))[1]
    advantages = advantages_of(rewards, torch.cat([values, last[None]]), carries)
    return [column.flatten(0, 1) for column in (*played, advantages, values + advantages)], (observations, info)


def learn(network: Network, optimizer: torch.optim.Optimizer, rollout: list[Tensor]) -> None:
    for _ in range(EPOCHS):
        for rows in torch.randperm(len(rollout[0])).chunk(MINIBATCHES):
            observations, masks, actions, old_logs, advantages, returns = (column[rows] for column in rollout)
            chances, values = network(observations, masks)
            advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
            ratios = (chances.log_prob(actions) - old_logs).exp()
            gain = torch.min(ratios * advantages, ratios.clamp(1 - CLIP, 1 + CLIP) * advantages)
            loss = (0.5 * (values - returns) ** 2 - gain - ENTROPY * chances.entropy()).mean()
            optimizer.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(network.parameters(), 0.5)
            optimizer.step()


def train(scenario: str, observation: str, steps: int, seed: int, games: int = 128) -> Policy:
    torch.manual_seed(seed)
    envs = gym.make_vec(
        "dreadfield.envs:Dreadfield-v1",
        games,
        scenario=scenario,
        opponent=None,
        observation=observation,
        shaping=0.005,
        autoreset_mode="SameStep",
    )
    network = Network(envs.single_observation_space.shape[0], int(envs.single_action_space.n))
    optimizer = torch.optim.Adam(network.parameters(), LEARNING_RATE)
    seen = envs.reset(seed=seed * games)  # Each game takes a seed, so these keep runs apart.
    for _ in range(0, steps, ROLLOUT * games):
        rollout, seen = play(envs, network, seen)
        learn(network, optimizer, rollout)
    return Policy(lambda *inputs: network(*map(torch.tensor, inputs))[0].mode, observation)


def main(scenario: str = "tank-duel", observation: str = "full", steps: int = 500_000, seed: int = 0) -> None:
    policy = train(scenario, observation, steps, seed)
    for opponent in ("random", "tactician"):
        print(opponent, match(load_scenario(scenario), policy, load_player(opponent), games=1000, seed=seed))


if __name__ == "__main__":
    typer.run(main)
