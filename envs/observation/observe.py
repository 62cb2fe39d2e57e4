"""Writing one side's observation and mask, in any layout."""

import numpy as np

from dreadfield.engine.analysis.places import gap_from, nearest_objective_gap, pace, stride
from dreadfield.engine.jit.compiler import Floats, Mask, rule, shared_kernel
from dreadfield.engine.jit.overlay import overlay_of
from dreadfield.engine.jit.records import Point
from dreadfield.engine.model.enums import NOBODY, Ground, Result, Role, Side, Step
from dreadfield.engine.model.state import Offer, Site, State, Unit
from dreadfield.engine.model.verbs import COMPASS, Verb
from dreadfield.engine.rules.core.geometry import bearing
from dreadfield.engine.rules.core.kinds import kind_at, kind_count, points_left, standing
from dreadfield.engine.rules.core.terrain import sites_of
from dreadfield.engine.rules.core.units import alive, body_of, has_footprint, units_of
from dreadfield.engine.rules.flow.victory import objective_worth
from dreadfield.envs.observation.columns import BOUND
from dreadfield.envs.observation.columns.header import Header, PsiOdds, Roll, Shots, Stakes, VehicleRow, Vehicles
from dreadfield.envs.observation.columns.places import PlaceRow, SiteDetails, StepRow
from dreadfield.envs.observation.columns.units import (
    Bearing,
    Conditions,
    Details,
    Matchup,
    Member,
    Nerve,
    Profile,
    UnitRow,
)
from dreadfield.envs.observation.header import (
    describe_battle,
    describe_psi_odds,
    describe_question,
    describe_stakes,
    describe_vehicle,
    lay_gun,
    role_asked,
)
from dreadfield.envs.observation.house_rules import write_house_rules, write_powers
from dreadfield.envs.observation.layout import ABSENT, POINTS, Offsets, Span
from dreadfield.envs.observation.places import describe_site, describe_site_details, describe_step, relate_site
from dreadfield.envs.observation.profiles import (
    describe_build,
    describe_deeds,
    describe_enmity,
    describe_member,
    describe_profile,
)
from dreadfield.envs.observation.units import (
    across,
    deep,
    describe_conditions,
    describe_nerve,
    describe_roster,
    describe_unit,
    relate,
    weigh_up,
)
from dreadfield.envs.versions import GROUNDS

_DIRECTION = GROUNDS.index("direction")
_LIMIT = np.float32(BOUND)
_header_at, _psi_odds_at, _roll_at = overlay_of(Header), overlay_of(PsiOdds), overlay_of(Roll)
_shots_at, _stakes_at = overlay_of(Shots), overlay_of(Stakes)
_vehicles_at, _vehicle_at = overlay_of(Vehicles), overlay_of(VehicleRow)
_unit_at, _nerve_at, _conditions_at = overlay_of(UnitRow), overlay_of(Nerve), overlay_of(Conditions)
_bearing_at, _matchup_at, _details_at = overlay_of(Bearing), overlay_of(Matchup), overlay_of(Details)
_profile_at, _member_at = overlay_of(Profile), overlay_of(Member)
_place_at, _step_at, _site_details_at = overlay_of(PlaceRow), overlay_of(StepRow), overlay_of(SiteDetails)


@rule
def index_in(state: State, offsets: Offsets, offer: Offer) -> int:
    """An offer's index in a layout, or ABSENT if the layout's version lacks its verb."""
    start = offsets.action_starts[offer.verb]
    return ABSENT if start == ABSENT else start + offer.index - state.action_starts[offer.verb]


@rule
def choice_of(state: State, offsets: Offsets, action: int) -> int:
    """Where a layout's action stands among the offers; -1 if it is not legal."""
    for choice in range(state.offer_count if action >= 0 else 0):
        if index_in(state, offsets, state.offers[choice]) == action:
            return choice
    return -1


@rule
def _row(block: Span, number: int) -> int:
    return block.start + number * block.width


@shared_kernel
def clip(observation: Floats) -> None:
    """A kernel of its own, since only one that calls no rule is vectorised."""
    for column in range(len(observation)):
        observation[column] = max(-_LIMIT, min(_LIMIT, observation[column]))


@shared_kernel
def write_observation(state: State, offsets: Offsets, side: int, cells: Floats, mask: Mask) -> None:
    """All but foresight. CORE-11: nothing here depends on what the side cannot know.

    With no move to make, the mask has only "hold".
    """
    for column in range(len(cells)):
        cells[column] = 0
    for action in range(len(mask)):
        mask[action] = 0
    frame, asked = state.frames[max(0, state.depth - 1)], state.result == Result.UNDECIDED and state.to_move == side
    acting = asked and frame.unit != NOBODY
    moving = acting and (frame.step == Step.ORDER or frame.step == Step.STEER or role_asked(frame) == Role.DRIVER)
    describe_battle(state, _header_at(cells, offsets.situation), side)
    if offsets.stakes != ABSENT:
        describe_stakes(state, _stakes_at(cells, offsets.stakes), side, asked)
    _write_army(state, offsets, cells, side, False, acting)
    _write_army(state, offsets, cells, side, True, acting)
    foe = _write_matchups(state, offsets, cells, side, moving) if acting and offsets.matchup != ABSENT else 0j
    _write_places(state, offsets, cells, side, acting, moving, foe)
    if acting and offsets.power.rows:
        write_powers(state, offsets, cells, _member_asked(state))
    if asked:
        describe_question(state, _header_at(cells, offsets.situation), _roll_at(cells, offsets.roll), frame)
        if offsets.psi_odds != ABSENT:
            describe_psi_odds(state, _psi_odds_at(cells, offsets.psi_odds), frame)
    if not (asked and _write_mask(state, offsets, cells, mask)):
        mask[0] = 1
    clip(cells)


@rule
def _write_mask(state: State, offsets: Offsets, cells: Floats, mask: Mask) -> bool:
    """Returns whether the layout has any of the offers."""
    found = False
    for offer in state.offers[: state.offer_count]:
        index = index_in(state, offsets, offer)
        if index != ABSENT:
            mask[index], found = 1, True
        if offer.verb == Verb.CHARGE and offsets.matchup != ABSENT:
            _matchup_at(cells, _row(offsets.enemy, state.units[offer.target].slot) + offsets.matchup).may_charge = 1
    return found


@rule
def _member_asked(state: State) -> Unit:
    return state.units[max(0, state.frames[max(0, state.depth - 1)].unit)]


@rule
def _subject(state: State) -> int:
    frame = state.frames[state.depth - 1]
    return state.spell.target if frame.step == Step.REROLL else frame.other


@rule
def _write_army(state: State, offsets: Offsets, cells: Floats, side: int, hostile: bool, acting: bool) -> None:
    situation, view = _header_at(cells, offsets.situation), 1.0 if side == Side.RED else -1.0
    member, subject, vehicles = _member_asked(state), _subject(state) if acting else NOBODY, 0
    actor = body_of(state, member)
    for unit in units_of(state, 1 - side if hostile else side):
        if not alive(unit):
            continue
        start, body = _row(offsets.enemy if hostile else offsets.friend, unit.slot), body_of(state, unit)
        row, points = _unit_at(cells, start + offsets.unit), points_left(unit) * 0.002
        describe_roster(state, row, unit)
        row.enemy = hostile
        situation.enemy_worth += hostile * points
        situation.own_worth += (not hostile) * points
        if offsets.details != ABSENT:
            _write_profiles(state, offsets, cells, unit, start, hostile)
            if acting and hostile:
                describe_enmity(state, _details_at(cells, start + offsets.details), actor, unit)
        if offsets.friend_rules.rows:
            block = offsets.enemy_rules if hostile else offsets.friend_rules
            write_house_rules(state, offsets, cells, block, unit, actor.id if acting and hostile else NOBODY)
        if hostile and unit.hidden:
            if body.last_seen != 0:
                row.x, row.y = across(state, body.last_seen, view), deep(state, body.last_seen, view)
            continue
        describe_unit(state, row, unit, view)
        describe_conditions(state, _conditions_at(cells, start + offsets.conditions), unit)
        if offsets.nerve != ABSENT:
            describe_nerve(state, _nerve_at(cells, start + offsets.nerve), body)
        if offsets.details != ABSENT:
            describe_deeds(state, _details_at(cells, start + offsets.details), unit, view)
        if acting:
            row.is_actor, row.is_subject, row.with_actor = unit.id == member.id, unit.id == subject, body.id == actor.id
            relate(state, _bearing_at(cells, start + offsets.bearing), actor, unit, view)
        if unit.is_vehicle:
            _write_vehicle(state, offsets, cells, unit, view, hostile, vehicles, row.is_actor > 0)
            vehicles += 1


@rule
def _write_profiles(state: State, offsets: Offsets, cells: Floats, unit: Unit, start: int, hostile: bool) -> None:
    describe_build(_details_at(cells, start + offsets.details), unit)
    describe_profile(state, _profile_at(cells, start + offsets.profile), unit, unit)
    block = offsets.enemy_members if hostile else offsets.friend_members
    for number in range(1, kind_count(unit)):
        slots, models = block.rows // offsets.friend.rows, standing(unit, number)
        if models and number <= slots:
            row, kind = _row(block, unit.slot * slots + number - 1), kind_at(unit, number)
            describe_member(_member_at(cells, row + offsets.member), kind, models)
            describe_profile(state, _profile_at(cells, row + offsets.member_profile), unit, kind)


@rule
def _write_vehicle(
    state: State, offsets: Offsets, cells: Floats, unit: Unit, view: float, hostile: bool, number: int, acts: bool
) -> None:
    """`number` counts the vehicles of its side that have been written before it."""
    pair, block = _vehicles_at(cells, offsets.vehicles), offsets.enemy_vehicles if hostile else offsets.friend_vehicles
    if acts or number == 0:
        describe_vehicle(state, pair.enemy_vehicle if hostile else pair.own_vehicle, unit, view)
    if number < block.rows:
        row = _vehicle_at(cells, _row(block, number) + offsets.vehicle)
        row.slot = unit.slot * 0.1
        describe_vehicle(state, row.vehicle, unit, view)


@rule
def _write_matchups(state: State, offsets: Offsets, cells: Floats, side: int, moving: bool) -> Point:
    """Returns the way from the actor to the nearest enemy."""
    shots, actor = _shots_at(cells, offsets.shots), body_of(state, _member_asked(state))
    role, nearest, foe = role_asked(state.frames[state.depth - 1]), 1e9, 0j
    for enemy in units_of(state, 1 - side):
        if enemy.hidden or not has_footprint(enemy):
            continue
        row, distance = (
            _matchup_at(cells, _row(offsets.enemy, enemy.slot) + offsets.matchup),
            gap_from(actor, actor.at, enemy),
        )
        weigh_up(state, row, actor, enemy, distance, moving)
        if distance < nearest:
            nearest, foe = distance, bearing(actor.at, enemy.at)
        if role != NOBODY and role != Role.DRIVER:
            lay_gun(state, shots, row, actor, role, enemy)
        elif row.in_sight and not enemy.engaged:
            shots.best_shot = max(shots.best_shot, row.fire_dealt)
        shots.fire_taken += row.fire_taken if row.in_sight and not (enemy.engaged or enemy.broken) else 0.0
    return foe


@rule
def _write_places(
    state: State, offsets: Offsets, cells: Floats, side: int, acting: bool, moving: bool, foe: Point
) -> None:
    situation, view = _header_at(cells, offsets.situation), 1.0 if side == Side.RED else -1.0
    actor, turning = (
        body_of(state, _member_asked(state)),
        acting and state.frames[state.depth - 1].step == Step.TRAVERSE,
    )
    move, run = (stride(state, actor), pace(state, actor)) if acting else (0.0, 0.0)
    steps = offsets.step != ABSENT and (moving or turning)
    beyond = nearest_objective_gap(state, actor.at, actor.radius) if steps else 0.0
    for direction in range(POINTS if moving or turning else 0):
        start, heading = _row(offsets.direction, direction), complex(COMPASS[direction])
        row = _place_at(cells, start + offsets.place)
        row.present, row.kind[_DIRECTION], row.toward_x, row.toward_y = 1, 1, heading.real, heading.imag
        if steps:
            describe_step(
                state, _step_at(cells, start + offsets.step), actor, view * heading, np.inf, move, foe, beyond
            )
    start = offsets.site.start + 0
    for site in sites_of(state, Ground.ROCK, Ground.OBJECTIVE):
        row = _write_site(state, offsets, cells, site, side, start)
        if site.ground == Ground.OBJECTIVE and row.friends != row.enemies:
            worth = np.float32(objective_worth(state, site) * 0.01)
            situation.objective_lead += float(worth if row.friends > row.enemies else -worth)
        if acting:
            heading, distance = relate_site(state, row, actor, site, view, move, run)
            if steps and moving and site.ground != Ground.ROCK:
                describe_step(state, _step_at(cells, start + offsets.step), actor, heading, distance, move, foe, beyond)
        start += offsets.site.width
    known = 0
    for site in sites_of(state, Ground.MINEFIELD, Ground.MINEFIELD):
        if site.known[side] and known < offsets.mines.rows:
            row, known = _write_site(state, offsets, cells, site, side, _row(offsets.mines, known)), known + 1
            if acting:
                relate_site(state, row, actor, site, view, move, run)


@rule
def _write_site(state: State, offsets: Offsets, cells: Floats, site: Site, side: int, start: int) -> PlaceRow:
    row, view = _place_at(cells, start + offsets.place), 1.0 if side == Side.RED else -1.0
    describe_site(state, row, site, side, view)
    if offsets.site_details != ABSENT:
        describe_site_details(state, _site_details_at(cells, start + offsets.site_details), site, side, view)
    return row
