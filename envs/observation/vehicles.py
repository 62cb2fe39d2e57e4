"""The columns of vehicles and their crews."""

from dreadfield.engine.jit.compiler import Floats, rule
from dreadfield.engine.jit.overlay import overlay_of
from dreadfield.engine.jit.records import clear_record, clip_record
from dreadfield.engine.model.enums import Role, Shell
from dreadfield.engine.model.state import State, Unit
from dreadfield.engine.rules.vehicles.driving import may_turn, tactical_speed
from dreadfield.engine.rules.vehicles.guns import mans_a_gun, turret_bearing
from dreadfield.envs.observation.columns import BOUND
from dreadfield.envs.observation.columns.vehicles import CrewBlock, Crews, VehicleBlock, VehicleRow, Vehicles
from dreadfield.envs.observation.layout import ABSENT, Offsets, row_of
from dreadfield.envs.observation.profiles import describe_gun
from dreadfield.envs.observation.units import FOOT
from dreadfield.envs.versions import ROLES, SHELLS, places_in

_ROLES, _SHELLS = places_in(ROLES, Role), places_in(SHELLS, Shell)
_vehicles_at, _crews_at, _vehicle_at = overlay_of(Vehicles), overlay_of(Crews), overlay_of(VehicleRow)


@rule
def write_vehicle(
    state: State, offsets: Offsets, cells: Floats, unit: Unit, view: float, hostile: bool, number: int, acts: bool
) -> None:
    """`number` counts the vehicles of its side that have been written before it."""
    if acts or number == 0:
        pair = _vehicles_at(cells, offsets.vehicles)
        _describe_vehicle(state, pair.enemy_vehicle if hostile else pair.own_vehicle, unit, view)
        if offsets.crews != ABSENT:
            crews = _crews_at(cells, offsets.crews)
            _describe_crew(state, crews.enemy_crew if hostile else crews.own_crew, unit)
    block = offsets.enemy_vehicles if hostile else offsets.friend_vehicles
    if number < block.rows:
        row = _vehicle_at(cells, row_of(block, number) + offsets.vehicle)
        row.slot = unit.slot * 0.1
        _describe_vehicle(state, row.vehicle, unit, view)
        _describe_crew(state, row.crew, unit)


@rule
def _describe_vehicle(state: State, block: VehicleBlock, tank: Unit, view: float) -> None:
    vehicle, turret = tank.vehicle, turret_bearing(tank)
    clear_record(block)
    block.present, block.integrity, block.critical = (
        1,
        vehicle.integrity / vehicle.full_integrity,
        vehicle.critical * 0.1,
    )
    block.speed, block.pace, block.may_turn = tactical_speed(state, tank) * FOOT, vehicle.pace * 0.5, may_turn(tank)
    block.evasion, block.turret_x, block.turret_y = vehicle.evasion * 0.01, view * turret.real, view * turret.imag
    block.loading, inspired = vehicle.loading * (1 / 3), False
    if _SHELLS[vehicle.shell] >= 0:
        block.shell[_SHELLS[vehicle.shell]] = 1
    if vehicle.loading > 0 and _SHELLS[vehicle.next_shell] >= 0:
        block.next_shell[_SHELLS[vehicle.next_shell]] = 1
    for role in range(len(_ROLES)):
        crewman, seat = vehicle.crew[role], _ROLES[role]
        inspired |= crewman.inspired
        if seat >= 0:
            block.crew[seat], block.halves[seat] = crewman.wounds > 0, crewman.halves * 0.5
            block.reaction[seat] = crewman.reaction
        if seat >= 0 and role != Role.DRIVER:
            gun = vehicle.guns[role]
            full = 50 if role == Role.GUNNER else max(1, state.weapons[gun.weapon].magazine)
            block.ammunition[seat], block.jammed[seat], block.blinded[seat] = gun.rounds / full, gun.jammed, gun.blinded
            block.out_of_action[seat] = gun.disabled or not mans_a_gun(tank, role)
            block.aim[seat], block.knows_range[seat] = crewman.aim * 0.5, crewman.knows_range
    block.inspired, block.stalled, block.slowed = (
        inspired,
        vehicle.stalled or vehicle.stalled_next,
        vehicle.impaired or vehicle.crippled,
    )
    block.immobilised, block.turret_locked, block.on_fire = vehicle.immobilised, vehicle.turret_locked, vehicle.on_fire
    block.hatch_open, block.vox, block.tapped = vehicle.hatch_open, vehicle.vox, vehicle.tapped_until >= state.turn
    clip_record(block, BOUND)


@rule
def _describe_crew(state: State, block: CrewBlock, tank: Unit) -> None:
    vehicle = tank.vehicle
    clear_record(block)
    for role in range(len(_ROLES)):
        man, seat = vehicle.crew[role], _ROLES[role]
        if seat >= 0:
            block.wounds[seat], block.inspired[seat] = man.wounds * 0.2, man.inspired
            block.command[seat], block.operate[seat] = man.command * 0.01, man.operate * 0.01
            block.tech_use[seat], block.awareness[seat] = man.tech_use * 0.01, man.awareness * 0.01
        if seat >= 0 and role != Role.DRIVER:
            gun = vehicle.guns[role]
            weapon = state.weapons[gun.weapon]
            block.ballistic_skill[seat], block.has_ranged[seat] = man.ballistic_skill * 0.01, man.has_ranged
            block.single[seat], block.semi_auto[seat] = weapon.single, weapon.semi_auto * 0.2
            block.reliable[seat], block.engine_fed[seat] = weapon.reliable, weapon.engine_fed
            block.magazine[seat], block.clips[seat] = weapon.magazine * 0.01, gun.clips * 0.2
            block.reload[seat], block.reloading[seat] = weapon.reload * 0.2, gun.reloading * 0.2
    block.manoeuvrability, block.full_integrity = vehicle.manoeuvrability * 0.01, vehicle.full_integrity * 0.01
    block.run_up, block.dodges = vehicle.run_up * FOOT, vehicle.dodges * 0.2
    block.stalled_next, block.crippled, block.repair_begun = (
        vehicle.stalled_next,
        vehicle.crippled,
        vehicle.repair_begun,
    )
    describe_gun(block.pintle, state.weapons[vehicle.guns[Role.COMMANDER].weapon], tank)
    describe_gun(block.ap, state.weapons[vehicle.shells[Shell.AP]], tank)
    describe_gun(block.hei, state.weapons[vehicle.shells[Shell.HEI]], tank)
    clip_record(block, BOUND)
