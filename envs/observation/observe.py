"""Writing one side's observation and mask, in any layout."""

import numpy as np

from dreadfield.engine.analysis.places import nearest_objective_gap, pace, stride
from dreadfield.engine.jit.compiler import Floats, Mask, rule, shared_kernel
from dreadfield.engine.jit.overlay import overlay_of
from dreadfield.engine.jit.records import Point, clip_record, copy_record
from dreadfield.engine.model.enums import NOBODY, Ground, Result, Role, Side, Step
from dreadfield.engine.model.state import Offer, Site, State
from dreadfield.engine.model.verbs import COMPASS, Verb
from dreadfield.engine.rules.core.terrain import sites_of
from dreadfield.engine.rules.core.units import body_of
from dreadfield.engine.rules.flow.victory import objective_worth, score
from dreadfield.envs.observation.armies import member_asked, write_army
from dreadfield.envs.observation.cache import RowCache, drop_outdated, prefetch_pairs
from dreadfield.envs.observation.columns import BOUND
from dreadfield.envs.observation.columns.header import Header, PsiOdds, Roll, Settings, Stakes
from dreadfield.envs.observation.columns.places import PlaceRow, SiteDetails, StepRow
from dreadfield.envs.observation.header import (
    describe_battle,
    describe_psi_odds,
    describe_question,
    describe_stakes,
    role_asked,
)
from dreadfield.envs.observation.house_rules import write_powers
from dreadfield.envs.observation.layout import ABSENT, POINTS, Offsets, row_of
from dreadfield.envs.observation.matchups import matchup_at, write_matchups
from dreadfield.envs.observation.places import describe_site, describe_site_details, describe_step, relate_site
from dreadfield.envs.versions import GROUNDS

_DIRECTION = GROUNDS.index("direction")
_header_at, _psi_odds_at, _roll_at = overlay_of(Header), overlay_of(PsiOdds), overlay_of(Roll)
_stakes_at, _settings_at = overlay_of(Stakes), overlay_of(Settings)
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


@shared_kernel
def write_observation(state: State, cache: RowCache, offsets: Offsets, side: int, cells: Floats, mask: Mask) -> None:
    """All but foresight. CORE-11: nothing here depends on what the side cannot know.

    With no move to make, the mask has only "hold". Whatever writes a part clips it, unless it cannot be out of bounds.
    """
    if offsets.matchup != ABSENT:
        prefetch_pairs(state, cache, body_of(state, member_asked(state)))
    for column in range(len(cells)):
        cells[column] = 0
    for action in range(len(mask)):
        mask[action] = 0
    for place in range(len(cache.holders)):
        cache.holders[place] = 0
    frame, asked = state.frames[max(0, state.depth - 1)], state.result == Result.UNDECIDED and state.to_move == side
    acting, situation, own_score = (
        asked and frame.unit != NOBODY,
        _header_at(cells, offsets.situation),
        score(state, side),
    )
    moving = acting and (frame.step == Step.ORDER or frame.step == Step.STEER or role_asked(frame) == Role.DRIVER)
    describe_battle(state, situation, side, own_score)
    if offsets.stakes != ABSENT:
        describe_stakes(state, _stakes_at(cells, offsets.stakes), side, own_score, asked)
        copy_record(_settings_at(cells, offsets.settings), offsets.rules)
    drop_outdated(state, cache)
    situation.own_worth = write_army(state, cache, offsets, cells, side, False, acting)
    situation.enemy_worth = write_army(state, cache, offsets, cells, side, True, acting)
    foe = write_matchups(state, cache, offsets, cells, side, moving) if acting and offsets.matchup != ABSENT else 0j
    _write_places(state, cache, offsets, cells, side, acting, moving, foe)
    if acting and offsets.power.rows:
        write_powers(state, offsets, cells, member_asked(state))
    if asked:
        describe_question(state, situation, _roll_at(cells, offsets.roll), frame)
        if offsets.psi_odds != ABSENT:
            describe_psi_odds(state, _psi_odds_at(cells, offsets.psi_odds), frame)
    if not (asked and _write_mask(state, offsets, cells, mask)):
        mask[0] = 1
    clip_record(situation, BOUND)


@rule
def _write_mask(state: State, offsets: Offsets, cells: Floats, mask: Mask) -> bool:
    """Returns whether the layout has any of the offers."""
    found = False
    for offer in state.offers[: state.offer_count]:
        index = index_in(state, offsets, offer)
        if index != ABSENT:
            mask[index], found = 1, True
        if offer.verb == Verb.CHARGE and offsets.matchup != ABSENT:
            matchup_at(cells, row_of(offsets.enemy, state.units[offer.target].slot) + offsets.matchup).may_charge = 1
    return found


@rule
def _write_places(
    state: State, cache: RowCache, offsets: Offsets, cells: Floats, side: int, acting: bool, moving: bool, foe: Point
) -> None:
    situation, view = _header_at(cells, offsets.situation), 1.0 if side == Side.RED else -1.0
    actor, turning = (
        body_of(state, member_asked(state)),
        acting and state.frames[state.depth - 1].step == Step.TRAVERSE,
    )
    move, run = (stride(state, actor), pace(state, actor)) if acting else (0.0, 0.0)
    steps = offsets.step != ABSENT and (moving or turning)
    beyond = nearest_objective_gap(state, actor.at, actor.radius) if steps else 0.0
    for direction in range(POINTS if moving or turning else 0):
        start, heading = row_of(offsets.direction, direction), complex(COMPASS[direction])
        row = _place_at(cells, start + offsets.place)
        row.present, row.kind[_DIRECTION], row.toward_x, row.toward_y = 1, 1, heading.real, heading.imag
        if steps:
            describe_step(
                state, _step_at(cells, start + offsets.step), actor, view * heading, np.inf, move, foe, beyond
            )
    start, holders = offsets.site.start + 0, 0
    for site in sites_of(state, Ground.ROCK, Ground.OBJECTIVE):
        row = _write_site(state, offsets, cells, site, side, start)
        if site.ground == Ground.OBJECTIVE:
            friends, enemies, holders = cache.holders[holders + side], cache.holders[holders + 1 - side], holders + 2
            row.friends, row.enemies, worth = (
                friends * 0.1,
                enemies * 0.1,
                np.float32(objective_worth(state, site) * 0.01),
            )
            situation.objective_lead += float(worth) * (int(friends > enemies) - int(friends < enemies))
        if acting:
            heading, distance = relate_site(state, row, actor, site, view, move, run)
            if steps and moving and site.ground != Ground.ROCK:
                describe_step(state, _step_at(cells, start + offsets.step), actor, heading, distance, move, foe, beyond)
        clip_record(row, BOUND)
        start += offsets.site.width
    known = 0
    for site in sites_of(state, Ground.MINEFIELD, Ground.MINEFIELD):
        if site.known[side] and known < offsets.mines.rows:
            row, known = _write_site(state, offsets, cells, site, side, row_of(offsets.mines, known)), known + 1
            if acting:
                relate_site(state, row, actor, site, view, move, run)
            clip_record(row, BOUND)


@rule
def _write_site(state: State, offsets: Offsets, cells: Floats, site: Site, side: int, start: int) -> PlaceRow:
    row, view = _place_at(cells, start + offsets.place), 1.0 if side == Side.RED else -1.0
    describe_site(state, row, site, side, view)
    if offsets.site_details != ABSENT:
        describe_site_details(state, _site_details_at(cells, start + offsets.site_details), site, side, view)
    return row
