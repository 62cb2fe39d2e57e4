"""One side's observation and mask, and their shapes."""

from dataclasses import dataclass

import numpy as np

from dreadfield.engine.analysis.places import nearest_objective_gap
from dreadfield.engine.deal.plan import Plan
from dreadfield.engine.jit.compiler import FloatRows, Floats, Ints, Mask, Masks, kernel, rule, shared_kernel
from dreadfield.engine.jit.overlay import overlay_of
from dreadfield.engine.jit.records import Point
from dreadfield.engine.model.enums import NOBODY, Ground, Result, Role, Side, Step
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.model.verbs import COMPASS, DIRECTIONS, OBJECT_OF, Object, Verb
from dreadfield.engine.rules.core.geometry import bearing
from dreadfield.engine.rules.core.terrain import sites_of
from dreadfield.engine.rules.core.units import alive, all_units, body_of, has_footprint
from dreadfield.engine.scenario.loading import Scenario
from dreadfield.envs.games import Game
from dreadfield.envs.observation.columns import (
    BOUND,
    GROUNDS,
    HEADER_COLUMNS,
    HEADER_WIDTH,
    PLACE_COLUMNS,
    PLACE_WIDTH,
    ROLES,
    UNIT_COLUMNS,
    UNIT_WIDTH,
    Header,
    PlaceRow,
    UnitRow,
)
from dreadfield.envs.observation.header import describe_battle, describe_question, describe_vehicle, lay_gun, role_asked
from dreadfield.envs.observation.places import describe_site, describe_step, relate_site
from dreadfield.envs.observation.units import (
    across,
    deep,
    describe_roster,
    describe_unit,
    relate,
    weigh_up,
)

POINTS = len(DIRECTIONS)
_DIRECTION = GROUNDS.index("direction")
_LIMIT = np.float32(BOUND)
_header_at, _unit_at, _place_at = overlay_of(Header), overlay_of(UnitRow), overlay_of(PlaceRow)


@dataclass(frozen=True)
class Layout:
    """The shapes of a scenario's observations and actions."""

    unit_slots: int
    site_slots: int
    mine_slots: int

    @classmethod
    def of(cls, scenario: Scenario) -> "Layout":
        return cls(int(scenario.plan.unit_slots), int(scenario.plan.site_slots), int(scenario.plan.mine_slots))

    @property
    def places(self) -> int:
        return POINTS + self.site_slots + self.mine_slots

    @property
    def width(self) -> int:
        return HEADER_WIDTH + 2 * self.unit_slots * UNIT_WIDTH + self.places * PLACE_WIDTH

    def observation_names(self) -> list[str]:
        units = [f"{side}{slot}" for side in ("friend", "enemy") for slot in range(self.unit_slots)]
        places = [
            *DIRECTIONS,
            *(f"site{n}" for n in range(self.site_slots)),
            *(f"mines{n}" for n in range(self.mine_slots)),
        ]
        rows = [f"{row}.{column}" for row in units for column in UNIT_COLUMNS]
        return [*HEADER_COLUMNS, *rows, *(f"{row}.{column}" for row in places for column in PLACE_COLUMNS)]

    def action_names(self) -> list[str]:
        slots = {Object.ENEMY: self.unit_slots, Object.FRIEND: self.unit_slots, Object.SITE: self.site_slots}
        targets = {kind: [f".{kind.label}{n}" for n in range(count)] for kind, count in slots.items()}
        targets |= {Object.NOTHING: [""], Object.CREWMAN: [f".{role}" for role in ROLES]}
        targets[Object.DIRECTION] = [f".{direction}" for direction in DIRECTIONS]
        return [verb.label + target for verb in Verb for target in targets[Object(OBJECT_OF[verb])]]


@rule
def _row_of(observation: Floats, plan: Plan, unit: Unit, side: int) -> UnitRow:
    return _unit_at(observation, HEADER_WIDTH + (unit.slot + (unit.side != side) * plan.unit_slots) * UNIT_WIDTH)


@shared_kernel
def _clip(observation: Floats) -> None:
    """A kernel of its own, since only one that calls no rule is vectorised."""
    for column in range(len(observation)):
        observation[column] = max(-_LIMIT, min(_LIMIT, observation[column]))


@shared_kernel
def observe(state: State, plan: Plan, side: int, observation: Floats, mask: Mask) -> None:
    """CORE-11: nothing here depends on what the side cannot know. With no move to make, the mask has only "hold"."""
    for column in range(len(observation)):
        observation[column] = 0
    for action in range(len(mask)):
        mask[action] = 0
    header, frame = _header_at(observation, 0), state.frames[max(0, state.depth - 1)]
    asked = state.result == Result.UNDECIDED and state.to_move == side
    member = state.units[max(0, frame.unit)]
    acting = asked and frame.unit != NOBODY
    moving = acting and (frame.step == Step.ORDER or frame.step == Step.STEER or role_asked(frame) == Role.DRIVER)
    describe_battle(state, header, side)
    foe = _observe_units(state, plan, side, observation, member, acting, moving)
    _observe_places(state, plan, side, observation, body_of(state, member), acting, moving, foe)
    mask[0] = not asked
    if asked:
        describe_question(state, header, frame, member)
        for offer in state.offers[: state.offer_count]:
            mask[offer.index] = 1
            if offer.verb == Verb.CHARGE:
                _row_of(observation, plan, state.units[offer.target], side).may_charge = 1
    _clip(observation)


@rule
def _subject(state: State) -> int:
    frame = state.frames[state.depth - 1]
    return state.spell.target if frame.step == Step.REROLL else frame.other


@rule
def _observe_units(
    state: State, plan: Plan, side: int, observation: Floats, member: Unit, acting: bool, moving: bool
) -> Point:
    """Returns the way from the actor to the nearest enemy."""
    header, view, actor = _header_at(observation, 0), 1.0 if side == Side.RED else -1.0, body_of(state, member)
    role, subject = (role_asked(state.frames[state.depth - 1]), _subject(state)) if acting else (NOBODY, NOBODY)
    nearest, foe = 1e9, 0j
    for unit in all_units(state):
        if not alive(unit):
            continue
        row, hostile = _row_of(observation, plan, unit, side), unit.side != side
        describe_roster(state, row, unit)
        row.enemy = hostile
        header.enemy_worth += hostile * unit.points * unit.models * 0.002
        header.own_worth += (not hostile) * unit.points * unit.models * 0.002
        if hostile and unit.hidden:
            seen = body_of(state, unit).last_seen
            if seen != 0:
                row.x, row.y = across(state, seen, view), deep(state, seen, view)
            continue
        describe_unit(state, row, unit, view)
        row.is_actor, row.is_subject = acting and unit.id == member.id, unit.id == subject
        block = header.enemy_vehicle if hostile else header.own_vehicle
        if unit.is_vehicle and (row.is_actor or not block.present):
            describe_vehicle(state, block, unit, view)
        gap = relate(state, row, actor, unit, view) if acting else 0.0
        if acting and hostile and has_footprint(unit):
            weigh_up(state, row, actor, unit, gap, moving)
            if gap < nearest:
                nearest, foe = gap, bearing(actor.at, unit.at)
            if role != NOBODY and role != Role.DRIVER:
                lay_gun(state, header, row, actor, role, unit)
            elif row.in_sight and not unit.engaged:
                header.best_shot = max(header.best_shot, row.fire_dealt)
            header.fire_taken += row.fire_taken if row.in_sight and not (unit.engaged or unit.broken) else 0.0
    return foe


@rule
def _observe_places(
    state: State, plan: Plan, side: int, observation: Floats, actor: Unit, acting: bool, moving: bool, foe: Point
) -> None:
    header, view = _header_at(observation, 0), 1.0 if side == Side.RED else -1.0
    first, beyond = (
        HEADER_WIDTH + 2 * plan.unit_slots * UNIT_WIDTH,
        nearest_objective_gap(state, actor.at, actor.radius),
    )
    for direction in range(POINTS if moving or (acting and state.frames[state.depth - 1].step == Step.TRAVERSE) else 0):
        row, heading = _place_at(observation, first + direction * PLACE_WIDTH), complex(COMPASS[direction])
        row.present, row.kind[_DIRECTION], row.toward_x, row.toward_y = 1, 1, heading.real, heading.imag
        describe_step(state, row, actor, view * heading, np.inf, foe, beyond)
    start = first + POINTS * PLACE_WIDTH
    for site in sites_of(state, Ground.ROCK, Ground.OBJECTIVE):
        row, start = _place_at(observation, start), start + PLACE_WIDTH
        describe_site(state, row, site, side, view)
        if site.ground == Ground.OBJECTIVE and row.friends != row.enemies:
            header.objective_lead += header.objective_worth if row.friends > row.enemies else -header.objective_worth
        if acting:
            heading, distance = relate_site(state, row, actor, site, view)
            if moving and site.ground != Ground.ROCK:
                describe_step(state, row, actor, heading, distance, foe, beyond)
    start = first + (POINTS + plan.site_slots) * PLACE_WIDTH
    for site in sites_of(state, Ground.MINEFIELD, Ground.MINEFIELD):
        if site.known[side] and start < len(observation):
            row, start = _place_at(observation, start), start + PLACE_WIDTH
            describe_site(state, row, site, side, view)
            if acting:
                relate_site(state, row, actor, site, view)


@kernel
def observe_movers(games: list[Game], plan: Plan, numbers: Ints, observations: FloatRows, masks: Masks) -> None:
    """Each numbered game as the side to move sees it."""
    for place in range(len(numbers)):
        state = games[numbers[place]].state
        observe(state, plan, state.to_move, observations[place], masks[place])


def blank_observations(scenario: Scenario, count: int) -> tuple[FloatRows, Masks]:
    actions = int(scenario.plan.start.action_starts[-1])
    return np.empty((count, Layout.of(scenario).width), np.float32), np.empty((count, actions), np.int8)
