"""A small game in which red has only to stand on the objective, for the tests of reviews."""

from positions import unit

from dreadfield.engine import Battle
from dreadfield.viewer import Replay

FLAG = {
    "name": "Flag",
    "turns": 2,
    "table": [24, 40],
    "head_start": -10,
    "mission": {"first": "red"},
    "red": [unit("Keepers", "trooper", [12, 12], models=5, weapon="none")],
    "blue": [unit("Idlers", "trooper", [12, 38], models=5, weapon="none", move=1)],
    "objectives": [{"at": [12, 12]}],
}
BLUNDER = "Keepers: run back"


def flag_game(blunder=True):
    """Everyone holds, except that on the last turn red may run off the objective."""
    battle, actions = Battle(FLAG, 1), []
    while not battle.over:
        planted = [each for each in battle.legal_actions() if blunder and battle.turn == 2 and str(each) == BLUNDER]
        actions.append((planted or battle.legal_actions())[0].index)
        battle.apply(actions[-1])
    return Replay.record(FLAG, 1, actions, {"red": "human", "blue": "holder"})
