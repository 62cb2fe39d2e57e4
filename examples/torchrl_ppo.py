"""TorchRL's PPO on the masked environment: pip install torchrl, then python examples/torchrl_ppo.py"""

from itertools import islice

import gymnasium as gym
import torch
import typer
from tensordict import TensorDict
from tensordict.nn import TensorDictModule, TensorDictSequential
from torch import nn
from torchrl.collectors import Collector
from torchrl.envs import GymWrapper
from torchrl.modules import MLP, MaskedCategorical, ProbabilisticActor, ValueOperator
from torchrl.objectives import ClipPPOLoss
from torchrl.objectives.value import GAE

from dreadfield.agents import Policy, load_player
from dreadfield.engine import load_scenario
from dreadfield.evaluation.matches import match

ROLLOUT, EPOCHS, MINIBATCHES = 32, 2, 8


def train(scenario: str, opponent: str, steps: int, seed: int, games: int = 128) -> Policy:
    torch.manual_seed(seed)
    envs = gym.make_vec(
        "dreadfield.envs:Dreadfield-v1",
        games,
        scenario=scenario,
        opponent=opponent,
        mask_in_observation=True,
        autoreset_mode="Disabled",  # TorchRL resets each finished game itself.
        shaping=0.005,
        strict=True,  # An action that slipped past the mask would be an error.
    )
    env, layout = GymWrapper(envs, categorical_action_encoding=True), envs.unwrapped.layout
    env.set_seed(seed * games)

    def network(outputs: int) -> MLP:
        return MLP(layout.width, outputs, num_cells=[128, 128], activation_class=nn.ReLU)

    scorer = TensorDictSequential(
        TensorDictModule(network(layout.actions), ["observation"], ["logits"]),
        TensorDictModule(lambda mask: mask.bool(), ["action_mask"], ["mask"]),
    )
    actor = ProbabilisticActor(scorer, ["logits", "mask"], distribution_class=MaskedCategorical, return_log_prob=True)
    critic = ValueOperator(network(1), ["observation"])
    advantage = GAE(gamma=1.0, lmbda=0.8, value_network=critic)
    ppo = ClipPPOLoss(actor, critic, entropy_coeff=0.003, normalize_advantage=True)
    optimizer = torch.optim.Adam(ppo.parameters(), 0.001)

    rollouts = Collector(env, actor, frames_per_batch=ROLLOUT * games)
    for rollout in islice(rollouts, steps // (ROLLOUT * games)):
        with torch.no_grad():
            played = advantage(rollout).reshape(-1)
        for _ in range(EPOCHS):
            for rows in torch.randperm(len(played)).chunk(MINIBATCHES):
                losses = ppo(played[rows])
                optimizer.zero_grad()
                (losses["loss_objective"] + losses["loss_critic"] + losses["loss_entropy"]).backward()
                optimizer.step()

    def choose(observations: object, masks: object) -> torch.Tensor:
        return actor.get_dist(TensorDict(observation=observations, action_mask=masks, batch_size=len(masks))).mode

    return Policy(choose)


def main(scenario: str = "tank-duel", opponent: str = "random", steps: int = 200_000, seed: int = 0) -> None:
    policy = train(scenario, opponent, steps, seed)
    print(match(load_scenario(scenario), policy, load_player(opponent), games=1000, seed=seed))


if __name__ == "__main__":
    typer.run(main)
