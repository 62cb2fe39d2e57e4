"""Drawing an army from a faction's list: within its limits, options included, at 90 to 100% of its points.

An army is drafted in the state's vacant units, of which only `recruit` and `models` are used.
"""

from dreadfield.engine.deal.plan import PSYCHIC_POINTS, ArmyList, Line, Plan, Recruit
from dreadfield.engine.jit.compiler import kernel, rule
from dreadfield.engine.model.enums import NOBODY
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.rules.core.dice import below, between, seed_stream

LEAST_SHARE = 0.9
_DRAFTS = 100
_TRIAL_DRAFTS = 5000
_SWAPS = 12
"""For each unit of a draft that falls short."""
_ROUNDING = 1e-6


@rule
def choose_list(state: State, plan: Plan, side: int, enemy_list: int) -> int:
    """One of a side's army lists: if it can be, not of the faction that the enemy has drawn."""
    first, end = plan.army_list_starts[side], plan.army_list_starts[side + 1]
    while True:
        number = first + below(state.dice, end - first)
        if enemy_list == NOBODY or end - first == 1:
            return number
        if plan.army_lists[number].faction != plan.army_lists[enemy_list].faction:
            return number


@rule
def draw_army(state: State, plan: Plan, army_list: ArmyList, first: int) -> int:
    """Draft an army in the units from `first` on, and return how many it has."""
    for _ in range(_DRAFTS):
        units = _draft(state, plan, army_list, state.units[first : first + army_list.units.most])
        if units:
            return units
    seed, state.dice.seed = state.dice.seed, army_list.sure_draw
    units = _draft(state, plan, army_list, state.units[first : first + army_list.units.most])
    state.dice.seed = seed
    return units


@kernel
def find_sure_draw(state: State, plan: Plan, army_list: ArmyList) -> bool:
    seed_stream(state.dice, 0, 0)
    for _ in range(_TRIAL_DRAFTS):
        army_list.sure_draw = state.dice.seed
        if _draft(state, plan, army_list, state.units[: army_list.units.most]):
            return True
    return False


@rule
def _draft(state: State, plan: Plan, army_list: ArmyList, army: list[Unit]) -> int:
    """The units that the list demands, then others while points are left. Returns how many, or 0 if it fails."""
    for unit in army:
        unit.models = 0
    units, reserved, lines = 0, 0.0, army_list.lines[: army_list.line_count]
    for line in lines:
        reserved += line.copies.least * line.cheapest
    start = below(state.dice, len(lines))
    for step in range(len(lines)):
        line = lines[(start + step) % len(lines)]
        for _ in range(line.copies.least):
            reserved -= line.cheapest
            if not _buy(state, plan, army_list, army, army[units], line, _left(plan, army) - reserved):
                return 0
            units += 1
    while units < len(army) and (units < army_list.units.least or _falls_short(plan, army)):
        if not _buy_any(state, plan, army_list, army, army[units]):
            break
        units += 1
    for _ in range(_SWAPS * units):
        _fill_ranks(state, plan, army[:units])
        if not _falls_short(plan, army):
            return units if units >= army_list.units.least else 0
        _trade_up(state, plan, army_list, army, army[below(state.dice, units)])
    return 0


@rule
def _price(recruit: Recruit, models: int) -> float:
    return recruit.other_points + models * recruit.model_points


@rule
def _left(plan: Plan, army: list[Unit]) -> float:
    left = plan.points + _ROUNDING
    for unit in army:
        if unit.models:
            left -= _price(plan.recruits[unit.recruit], unit.models)
    return left


@rule
def _falls_short(plan: Plan, army: list[Unit]) -> bool:
    """Even if its psychic, who is priced at the highest level that he may draw, draws the lowest."""
    left = _left(plan, army)
    for unit in army:
        if unit.models:
            levels = plan.recruits[unit.recruit].psi_level
            left += PSYCHIC_POINTS[levels.most] - PSYCHIC_POINTS[levels.least]
    return left > (1 - LEAST_SHARE) * plan.points + 2 * _ROUNDING


@rule
def _copies(plan: Plan, army: list[Unit], line: Line) -> int:
    copies = 0
    for unit in army:
        if unit.models and plan.recruits[unit.recruit].profile == line.profile:
            copies += 1
    return copies


@rule
def _takes_psychic(plan: Plan, army_list: ArmyList, army: list[Unit]) -> bool:
    """PSI-1: one a side."""
    for unit in army:
        if unit.models and plan.recruits[unit.recruit].psi_level.most:
            return False
    return army_list.psychics > 0


@rule
def _within_means(recruit: Recruit, budget: float, psychic: bool) -> bool:
    return _price(recruit, recruit.models.least) <= budget and (psychic or recruit.psi_level.most == 0)


@rule
def _loadouts(plan: Plan, line: Line, budget: float, psychic: bool) -> int:
    loadouts = 0
    for recruit in plan.recruits[line.first : line.end]:
        if _within_means(recruit, budget, psychic):
            loadouts += 1
    return loadouts


@rule
def _buy(
    state: State, plan: Plan, army_list: ArmyList, army: list[Unit], unit: Unit, line: Line, budget: float
) -> bool:
    """Make a vacant unit one of a line, with any loadout and size that the budget allows."""
    psychic = _takes_psychic(plan, army_list, army)
    loadouts = _loadouts(plan, line, budget, psychic)
    lot = below(state.dice, max(1, loadouts))
    for number in range(line.first, line.end):
        recruit = plan.recruits[number]
        if _within_means(recruit, budget, psychic):
            if lot == 0:
                most = recruit.models.most + 0
                while _price(recruit, most) > budget:
                    most -= 1
                unit.recruit, unit.models = number, between(state.dice, recruit.models.least, most)
                return True
            lot -= 1
    return False


@rule
def _buy_any(state: State, plan: Plan, army_list: ArmyList, army: list[Unit], unit: Unit) -> bool:
    """Each line that has room, and is within the army's means, is as likely as any other."""
    budget, psychic = _left(plan, army), _takes_psychic(plan, army_list, army)
    chosen, candidates = NOBODY, 0
    for number in range(army_list.line_count):
        line = army_list.lines[number]
        if line.cheapest <= budget and _copies(plan, army, line) < line.copies.most:
            if _loadouts(plan, line, budget, psychic) == 0:
                continue
            candidates += 1
            if below(state.dice, candidates) == 0:
                chosen = number
    return chosen != NOBODY and _buy(state, plan, army_list, army, unit, army_list.lines[chosen], budget)


@rule
def _fill_ranks(state: State, plan: Plan, army: list[Unit]) -> None:
    """Spend what is left on models, one for each squad in turn."""
    left, start, grew = _left(plan, army), below(state.dice, len(army)), True
    while grew:
        grew = False
        for step in range(len(army)):
            unit = army[(start + step) % len(army)]
            recruit = plan.recruits[unit.recruit]
            if unit.models < recruit.models.most and 0 < recruit.model_points <= left:
                unit.models += 1
                left, grew = left - recruit.model_points, True


@rule
def _trade_up(state: State, plan: Plan, army_list: ArmyList, army: list[Unit], unit: Unit) -> None:
    """Buy a unit anew, from the same line if the list demands it, and keep whichever could grow the dearer."""
    number, models = unit.recruit, unit.models
    old, bought = plan.recruits[number], False
    unit.models = 0
    for line in army_list.lines[: army_list.line_count]:
        if line.profile == old.profile and _copies(plan, army, line) < line.copies.least:
            bought = _buy(state, plan, army_list, army, unit, line, _left(plan, army))
        elif line.profile == old.profile:
            bought = _buy_any(state, plan, army_list, army, unit)
    new = plan.recruits[unit.recruit]
    if not bought or _price(new, new.models.most) < _price(old, models):
        unit.recruit, unit.models = number, models
