"""The shape of the game between two tacticians: how early nerve decides it, and how often red wins.

python benchmarks/shape.py                 # skirmish, then red's score in every built-in scenario and example
python benchmarks/shape.py my-scenario.toml --games 1000
"""

import argparse
from pathlib import Path
from typing import Annotated

import numpy as np

from dreadfield.agents.bots import Bot
from dreadfield.agents.tactics.judge import pick
from dreadfield.agents.tactics.mind import Mind
from dreadfield.engine import load_scenario
from dreadfield.engine.deal.deal import deal
from dreadfield.engine.deal.plan import Plan
from dreadfield.engine.jit.compiler import kernel, rule
from dreadfield.engine.jit.records import Length, Record, clear_record, copy_record, new, new_array
from dreadfield.engine.model.enums import NOBODY, Fate, Result, Side
from dreadfield.engine.model.event_kinds import EventKind
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.model.state import LOG_WINDOW, MAX_UNITS, Event, State, Stream
from dreadfield.engine.rules.core.units import all_units
from dreadfield.engine.rules.flow.steps import RESUME, play
from dreadfield.engine.scenario.catalogue import SCENARIO_FILES

EXAMPLES = Path(__file__).parents[1] / "examples"


class Shape(Record):
    """What happened in one game."""

    red_score: float
    early_flight: bool
    early_general: bool
    routs: int
    unrallied: int
    """Routs that ended off the table before any Rally test."""
    panic_tests: int
    terror_tests: int
    chargers_tests: int
    charger: int
    fleeing: Annotated[list[int], Length(2 * MAX_UNITS)]
    tested: Annotated[list[int], Length(2 * MAX_UNITS)]


@rule
def note(shape: Shape, event: Event) -> None:
    kind, unit = event.kind, max(0, event.unit)
    if (kind == EventKind.FLEES or kind == EventKind.COWERS) and not shape.fleeing[unit]:
        shape.fleeing[unit], shape.tested[unit] = True, False
        shape.routs += 1
    elif kind == EventKind.RALLIES:
        shape.fleeing[unit] = False
    elif kind == EventKind.LEAVES_TABLE:
        shape.early_flight |= event.turn == 1
        shape.unrallied += not shape.tested[unit]
    elif kind == EventKind.CHARGES:
        shape.charger = unit
    elif kind == EventKind.TEST or kind == EventKind.CREW_NERVE:
        shape.tested[unit] |= event.rule == RuleId.BREAK_2
        shape.panic_tests += event.rule == RuleId.PANIC_1
        shape.terror_tests += event.rule == RuleId.TERROR_2
        shape.chargers_tests += event.rule == RuleId.TERROR_2 and unit == shape.charger


@rule
def watch(state: State, before: State, shape: Shape, choice: int) -> None:
    """Play a choice, and again for as long as there is more of its log to see."""
    state.log.on, state.log.seen, seen = True, 0, 0
    copy_record(before, state)
    while True:
        state.log.start = seen
        play(state, choice)
        for event in state.log.events[: min(LOG_WINDOW, state.log.seen - seen)]:
            note(shape, event)
            seen += 1
        if seen == state.log.seen:
            return
        copy_record(state, before)


@kernel
def play_all(shapes: list[Shape], plan: Plan, mind: Mind, state: State, before: State, rng: Stream, seed: int) -> None:
    for number, shape in enumerate(shapes):
        clear_record(shape)
        deal(state, plan, seed + number)
        shape.charger, choice = NOBODY, RESUME
        while True:
            first_turn = state.turn <= 1
            watch(state, before, shape, choice)
            for unit in all_units(state):
                shape.early_general |= first_turn and unit.general and unit.fate == Fate.KILLED
            if state.result != Result.UNDECIDED:
                break
            choice = pick(state, mind, rng)
        shape.red_score = 0.5 if state.result == Result.DRAW else 1.0 * (state.result == Side.RED)


def measure(source, games, seed):
    shapes, plan = new_array(Shape, games), load_scenario(source).plan
    play_all(shapes, plan, Bot("tactician").mind(), new(State), new(State), new(Stream), seed)
    return np.asarray(shapes)


def mean(values, form, per=1.0):
    """The mean, or its ratio to the mean of `per`, and half of its 95% interval."""
    ratio = values.mean() / np.mean(per)
    margin = 1.96 * (values - ratio * per).std(ddof=1) / len(values) ** 0.5 / np.mean(per)
    return f"{ratio:{form}} ± {margin:{form}}"


def print_shape(shapes):
    print(f"| Over {len(shapes):,} games | Measured |\n|---|---|")
    print(f"| Games in which a unit flees off the table on turn 1 | {mean(shapes['early_flight'], '.1%')} |")
    print(f"| Games in which a general dies on turn 1 | {mean(shapes['early_general'], '.1%')} |")
    print(f"| Broken units that leave before any Rally test | {mean(shapes['unrallied'], '.1%', shapes['routs'])} |")
    print(f"| PANIC-1 tests a game | {mean(shapes['panic_tests'], '.2f')} |")
    print(f"| TERROR-2 tests a game | {mean(shapes['terror_tests'], '.2f')} |")
    print(f"| Those of them taken by the charger | {mean(shapes['chargers_tests'], '.2f')} |")
    print(f"| Red's score | {mean(shapes['red_score'], '.1%')} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scenario", nargs="?")
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1_000_000)
    args = parser.parse_args()
    print_shape(measure(args.scenario or "skirmish", args.games, args.seed))
    if not args.scenario:
        examples = [path for path in sorted(EXAMPLES.rglob("*.toml")) if "\nname = " in path.read_text("utf-8")]
        print("\n| Scenario | Red's score |\n|---|---|")
        for source in (*(name for name in SCENARIO_FILES if name != "skirmish"), *examples):
            name = source if isinstance(source, str) else source.relative_to(EXAMPLES.parent)
            print(f"| `{name}` | {mean(measure(source, args.games, args.seed)['red_score'], '.1%')} |", flush=True)
