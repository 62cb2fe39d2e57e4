"""A Monte Carlo tree search of your own: python examples/tree_search.py --scenario terror-charge

Each rollout redraws the dice and all that is hidden. So a node stands for a sequence of orders, not for a position, and
its legal actions differ from one visit to the next.
"""

import math
import random
from collections import defaultdict
from dataclasses import dataclass, field

import typer

from dreadfield.agents import load_player
from dreadfield.engine import Action, Battle, load_scenario
from dreadfield.evaluation.matches import match

EXPLORATION = 0.7


@dataclass
class Node:
    """An order. `score` is the total of its rollouts for the side that gave it, and `offers` how often it was legal."""

    visits: int = 0
    offers: int = 0
    score: float = 0.0
    children: dict[tuple[str, int], "Node"] = field(default_factory=lambda: defaultdict(Node))

    def promise(self) -> float:
        if not self.visits:
            return math.inf
        return self.score / self.visits + EXPLORATION * math.sqrt(math.log(self.offers) / self.visits)


class TreeSearch:
    """Anything with `choose(battle)` is a player."""

    def __init__(self, rollouts: int = 200, finisher: str = "tactician") -> None:
        self.rollouts, self.finisher = rollouts, load_player(finisher, 0)

    def choose(self, battle: Battle) -> Action:
        root, side, chance = Node(), battle.to_move, random.Random(battle.seed)
        for _ in range(self.rollouts):
            world = battle.redrawn(side, chance.getrandbits(60))
            path = descend(root, world, chance)
            winner = world.play_out(self.finisher, self.finisher)
            for mover, node in path:
                node.visits += 1
                node.score += 0.5 if winner is None else winner == mover
        tried = {action: root.children[side, action.index] for action in battle.legal_actions()}
        return max(tried, key=lambda action: (tried[action].visits, tried[action].score))


def descend(node: Node, world: Battle, chance: random.Random) -> list[tuple[str, Node]]:
    """Play the most promising orders, up to the first that is new to the tree."""
    path = []
    while not world.over and (node.visits or not path):
        mover = world.to_move
        legal = {int(index): node.children[mover, int(index)] for index in world.legal_indices()}
        for child in legal.values():
            child.offers += 1
        index = max(legal, key=lambda index: (legal[index].promise(), chance.random()))
        world.apply(index, log=False)
        node = legal[index]
        path.append((mover, node))
    return path


def main(scenario: str = "terror-charge", opponent: str = "tactician", rollouts: int = 200, games: int = 20) -> None:
    print(match(load_scenario(scenario), load_player(TreeSearch(rollouts)), load_player(opponent), games, seed=0))


if __name__ == "__main__":
    typer.run(main)
