"""Seeded random games that check the invariants as they go."""

from dreadfield.engine.analysis.invariants import Flaw, flaw_in
from dreadfield.engine.deal.deal import PLAYER_LANE, deal
from dreadfield.engine.deal.plan import Plan
from dreadfield.engine.jit.compiler import kernel, rule
from dreadfield.engine.model.enums import Result
from dreadfield.engine.model.state import State, Stream
from dreadfield.engine.rules.core.dice import below, seed_stream
from dreadfield.engine.rules.flow.steps import RESUME, play

_MOST_DECISIONS = 1_000_000
"""Far more than 64 units can be asked in 50 turns."""


@rule
def _random_choice(state: State, player: Stream, by_verb: bool) -> int:
    """By verb, each kind of action is as likely as another, so that charges are not drowned by the many moves."""
    if not by_verb:
        return below(player, int(state.offer_count))
    salt, best, highest = below(player, 1 << 30), 0, -1
    for choice in range(state.offer_count):
        lot = ((int(state.offers[choice].verb) * 2 + 1) * salt % 1009) << 16 | below(player, 1 << 16)
        if lot > highest:
            best, highest = choice, lot
    return best


@kernel
def random_game(state: State, plan: Plan, player: Stream, seed: int, check: bool) -> tuple[int, int]:
    """Play until the end or the first Flaw, and return the flaw and the number of decisions.

    With `check` the invariants are checked at every decision, and otherwise only at the end.
    """
    deal(state, plan, seed)
    flaw = flaw_in(state)
    if flaw != Flaw.NONE:
        return flaw, 0
    seed_stream(player, seed, PLAYER_LANE)
    play(state, RESUME)
    for decision in range(_MOST_DECISIONS):
        over = state.result != Result.UNDECIDED
        flaw = flaw_in(state) if check or over else Flaw.NONE
        if flaw != Flaw.NONE or over:
            return flaw, decision
        play(state, _random_choice(state, player, seed % 2 == 1))
    return Flaw.ENDLESS, _MOST_DECISIONS
