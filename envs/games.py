"""A batch of battles in progress, and the one way that any player moves in them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Protocol

from dreadfield.engine.api.moves import position_of as position_of
from dreadfield.engine.deal.deal import PLAYER_LANE, deal
from dreadfield.engine.deal.plan import Plan
from dreadfield.engine.inputs.errors import InputError, suggest
from dreadfield.engine.jit.compiler import Ints, kernel, rule, shared_kernel
from dreadfield.engine.jit.records import Bits, Large, Length, Record, Tiny
from dreadfield.engine.model.enums import Result, Side
from dreadfield.engine.model.state import Offer, State, Stream
from dreadfield.engine.model.verbs import Verb
from dreadfield.engine.rules.core.dice import seed_stream
from dreadfield.engine.rules.flow.steps import RESUME, play
from dreadfield.engine.rules.psychology.fear import TERROR, dread_of
from dreadfield.engine.scenario.loading import Scenario
from dreadfield.envs.observation.cache import RowCache, forget

MAX_HISTORY = 4096
CHARGE_TERROR = len(Verb)
OPTIONS = (*(verb.label for verb in Verb), "charge-terror")
"""What a doctrine can name: each verb, and a charge that calls for a Terror test."""


class Seat(Record):
    player_rng: Stream
    """The player's own random stream."""
    game_id: Bits
    """By which a player that remembers knows this game. It is 0 until such a player sets it."""
    bound: bool
    leanings: Annotated[list[Tiny], Length(len(OPTIONS))]
    """1 for always and -1 for never."""
    taken: Annotated[list[int], Length(len(OPTIONS))]


class GameHead(Record):
    seat: Side
    """The side of the learner, or of a match's first player."""
    seed: Bits
    seeds: Stream
    """Where an environment's next battles come from."""
    decisions: Large
    steps: Large
    potential: float
    scenario: Large
    opponent: Large
    """Which of an environment's scenarios and opponents it has. Drawn from `draws`, they change no battle."""
    draws: Stream
    alone: bool
    """The learner plays both seats, and `seat` is that of whoever is to move."""
    held: bool
    """It awaits nobody for now, while a player is asked about other games of the batch."""
    unreported: bool
    """Its row of the present step's report is still to be written."""
    earned: float


class Game(GameHead):
    seats: Annotated[list[Seat], Length(2)]
    state: State
    cache: RowCache
    history: Annotated[list[int], Length(MAX_HISTORY)]
    """The index of each action played, as far as there is room."""


class Mover(Protocol):
    """What the environments need of a `Player`."""

    batched: bool

    def answer(self, scenario: Scenario, games: list[Game], numbers: Ints) -> Ints:
        """An action index for each numbered game."""

    def take_turns(self, scenario: Scenario, games: list[Game], rival: bool) -> None:
        """Play each game for as long as it is this player's move: in `Game.seat`, or if `rival` in the other."""


@dataclass(frozen=True)
class Doctrine:
    """Options that a side must take whenever it can, and options that it may take only when it has no other."""

    always: tuple[str, ...] = ()
    never: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for option in (*self.always, *self.never):
            if option not in OPTIONS:
                raise InputError(f"there is no option {option!r}; {suggest(option, OPTIONS)}")

    def bind(self, seats: Iterable[Seat]) -> None:
        leanings = [int(option in self.always) - int(option in self.never) for option in OPTIONS]
        for seat in seats:
            seat.bound, seat.leanings[:] = any(leanings), leanings


@rule
def over(game: Game) -> bool:
    return game.state.result != Result.UNDECIDED


@rule
def awaits(game: Game, rival: bool) -> bool:
    return not over(game) and not game.held and (game.state.to_move != game.seat) == rival


@rule
def outcome(state: State, side: int) -> float:
    """1 for a win, -1 for a loss, and otherwise 0."""
    return 0.0 if state.result >= Result.DRAW else 1.0 if state.result == side else -1.0


@rule
def charges_terror(state: State, offer: Offer) -> bool:
    if offer.verb != Verb.CHARGE:
        return False
    return dread_of(state, state.units[state.frames[state.depth - 1].unit], state.units[offer.target]) == TERROR


@rule
def _leaning(state: State, seat: Seat, offer: Offer) -> int:
    if seat.leanings[CHARGE_TERROR] and charges_terror(state, offer):
        return seat.leanings[CHARGE_TERROR]
    return seat.leanings[offer.verb]


@rule
def _narrow(state: State, seat: Seat) -> None:
    """Keep the offers that the seat's doctrine likes best."""
    best, kept = -1, 0
    for offer in state.offers[: state.offer_count]:
        best = max(best, _leaning(state, seat, offer))
    for offer in state.offers[: state.offer_count]:
        if _leaning(state, seat, offer) == best:
            keep = state.offers[kept]
            keep.verb, keep.target, keep.index = offer.verb, offer.target, offer.index
            kept += 1
    state.offer_count = kept


@shared_kernel
def move(game: Game, choice: int) -> None:
    """Play the offer at this position, and any that a doctrine then leaves no choice about."""
    state = game.state
    while True:
        if choice != RESUME:
            offer, seat = state.offers[choice], game.seats[state.to_move]
            seat.taken[offer.verb] += 1
            if offer.verb == Verb.CHARGE:
                seat.taken[CHARGE_TERROR] += charges_terror(state, offer)
            if game.decisions < MAX_HISTORY:
                game.history[game.decisions] = offer.index
            game.decisions += 1
        play(state, choice)
        if not over(game) and game.seats[state.to_move].bound:
            _narrow(state, game.seats[state.to_move])
        if state.offer_count != 1:
            return
        choice = 0


@rule
def start(game: Game, plan: Plan, seed: int, seat: int) -> None:
    game.seed, game.seat, game.decisions, game.steps, game.earned = seed, seat, 0, 0, 0.0  # type: ignore[assignment]
    for side in range(2):
        seed_stream(game.seats[side].player_rng, seed, PLAYER_LANE + side)
        game.seats[side].game_id = 0
        for option in range(len(game.seats[side].taken)):
            game.seats[side].taken[option] = 0
    forget(game.cache)
    deal(game.state, plan, seed)
    move(game, RESUME)


@kernel
def start_games(games: list[Game], plan: Plan, seeds: Ints, seats: Ints) -> None:
    for number in range(len(games)):
        start(games[number], plan, seeds[number], seats[number])


@kernel
def find_waiting(games: list[Game], rival: bool, numbers: Ints) -> int:
    """Put the numbers of the games that await a player at the front of `numbers`, and return how many."""
    found = 0
    for number in range(len(games)):
        if awaits(games[number], rival):
            numbers[found] = number
            found += 1
    return found


@kernel
def play_actions(games: list[Game], numbers: Ints, actions: Ints) -> int:
    """Play an action index in each numbered game. Stops at an illegal one and returns its place, else -1."""
    for place in range(len(numbers)):
        game = games[numbers[place]]
        choice = position_of(game.state, actions[place])
        if choice < 0:
            return place
        move(game, choice)
    return -1
