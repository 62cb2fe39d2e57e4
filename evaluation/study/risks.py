"""The two risks that `study` looks at: when one is on offer, and what a player might decide it by."""

from dataclasses import dataclass

from dreadfield.engine.analysis.redraw import redraw
from dreadfield.engine.deal.plan import Plan
from dreadfield.engine.jit.compiler import Doubles, Ints, kernel, rule
from dreadfield.engine.jit.records import copy_record
from dreadfield.engine.model.enums import NOBODY
from dreadfield.engine.model.state import Offer, State
from dreadfield.engine.model.verbs import CASTS, IS_ABILITY
from dreadfield.engine.rules.core.dice import seed_stream
from dreadfield.engine.rules.core.units import body_of, enemies_of, gap, headcount, is_revealed
from dreadfield.engine.rules.flow.victory import score
from dreadfield.engine.rules.movement.charge import charge_chances
from dreadfield.engine.rules.psionics.casting import psi_chances, psi_modifier
from dreadfield.envs.games import Game, charges_terror, move, position_of

FEATURES = ("chance to pass", "models", "lead in points", "turns left", "inches to the nearest enemy")


@dataclass(frozen=True)
class Risk:
    name: str
    options: tuple[str, ...]

    @property
    def psionic(self) -> bool:
        return self.name == "psionics"


RISKS = {
    "terror": Risk("terror", ("charge-terror",)),
    "psionics": Risk("psionics", tuple(verb.label for verb in CASTS)),
}


@rule
def _is_risk(state: State, offer: Offer, psionic: bool) -> bool:
    return bool(IS_ABILITY[offer.verb]) if psionic else charges_terror(state, offer)


@rule
def _taken(game: Game, psionic: bool, action: int, features: Doubles, start: int) -> int:
    """1 if the action takes the risk, 0 if it declines it, and -1 if there is none. Fills in FEATURES from `start`."""
    state, choice = game.state, position_of(game.state, action)
    actor, passes = state.units[max(0, state.frames[state.depth - 1].unit)], -1.0
    for offer in state.offers[: state.offer_count]:
        if _is_risk(state, offer, psionic) and psionic:
            passes = psi_chances(state, psi_modifier(state, actor, NOBODY), state.rules.psi_success - 1)[0]
        elif _is_risk(state, offer, psionic):
            passes = charge_chances(state, actor, state.units[offer.target])[0]
    if passes < 0 or choice < 0:
        return -1
    body, nearest = body_of(state, actor), 48.0
    for enemy in enemies_of(state, actor):
        nearest = min(nearest, gap(body, enemy)) if is_revealed(enemy) else nearest
    features[start], features[start + 1] = passes, headcount(state, body)
    features[start + 2] = score(state, actor.side) - score(state, 1 - actor.side)
    features[start + 3], features[start + 4] = state.turns - state.turn, nearest
    return 1 if _is_risk(state, state.offers[choice], psionic) else 0


@kernel
def retrace(game: Game, moves: Ints, psionic: bool, took: Ints, features: Doubles) -> None:
    """Play these moves in a new game. At each of `Game.seat`'s, note whether it took the risk, and its FEATURES."""
    while game.decisions < len(moves):
        number = game.decisions
        if game.state.to_move == game.seat:
            took[number] = _taken(game, psionic, moves[number], features, number * len(FEATURES))
        move(game, position_of(game.state, moves[number]))


@kernel
def branch(games: list[Game], origin: State, plan: Plan, psionic: bool, seeds: Ints) -> None:
    """Copies of a decision, two for each seed: one with only the safe actions left, then one with only the risky."""
    for number in range(len(games)):
        game, state, kept = games[number], games[number].state, 0
        copy_record(state, origin)
        game.seat = state.to_move
        redraw(state, plan, state.to_move, seeds[number // 2])
        for side in range(2):
            seed_stream(game.seats[side].player_rng, seeds[number // 2], side + 1)
        for offer in origin.offers[: origin.offer_count]:
            if _is_risk(origin, offer, psionic) == (number % 2 == 1):
                copy_record(state.offers[kept], offer)
                kept += 1
        state.offer_count = kept
