"""Planning the table: its size, its terrain, and the length of the battle."""

from dreadfield.engine.deal.plan import Plan
from dreadfield.engine.model.enums import NOBODY, Door, Ground, Result, Side
from dreadfield.engine.scenario.plan.numbering import set_span
from dreadfield.engine.scenario.schema import DOORS, ScenarioFile


def set_battlefield(plan: Plan, file: ScenarioFile) -> None:
    state = plan.start
    state.table, state.zone, state.result = complex(*file.table), file.zone, Result.UNDECIDED
    state.mission.kill_points, state.mission.score_from = file.mission.kill_points, file.mission.score_from
    state.mission.first = Side.labelled(file.mission.first) if file.mission.first else NOBODY
    set_span(plan.turns, file.turns)
    set_span(plan.head_start, file.head_start)
    plan.piece_count, plan.mirrored_scenery = (
        len(file.terrain) + len(file.objectives),
        file.scenery.mirrored,
    )
    for piece, given in zip(plan.pieces, file.terrain, strict=False):
        site = piece.site
        site.ground, site.at, piece.spread = (
            Ground.labelled(given.kind),
            complex(*given.at),
            complex(*given.spread),
        )
        site.half = complex(*given.size or ((1, 1) if site.ground == Ground.CRATE else (4, 4))) / 2
        site.door, site.door_side = (
            Door.SEALED if given.sealed else Door.OPEN,
            2 * DOORS.index(given.door),
        )
        piece.prize = given.prize if site.ground == Ground.CRATE else 0
        if given.owner and site.ground == Ground.MINEFIELD:
            site.owner = Side.labelled(given.owner)
            site.known[site.owner] = True
    for piece, objective in zip(plan.pieces[len(file.terrain) :], file.objectives, strict=False):
        piece.site.ground, piece.site.at = Ground.OBJECTIVE, complex(*objective.at)
        piece.site.extra_worth = 0 if objective.worth is None else objective.worth - state.rules.objective_worth
    most = dict.fromkeys(Ground, 0)
    for piece in plan.pieces[: plan.piece_count]:
        piece.site.occupant = NOBODY
        most[Ground(piece.site.ground)] += 1
    for ground in Ground:
        set_span(plan.scenery[ground], getattr(file.scenery, ground.label))
        most[ground] += int(plan.scenery[ground].most) * (1 if ground == Ground.OBJECTIVE else 2)
    plan.mine_slots = most.pop(Ground.MINEFIELD)
    plan.site_slots = sum(most.values())
