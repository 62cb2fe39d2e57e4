"""Planning the weapons that are fielded."""

from dreadfield.engine.jit.records import fields_of
from dreadfield.engine.model.state import State, Weapon
from dreadfield.engine.rules.combat.blasts import EXPLOSION
from dreadfield.engine.scenario.plan.numbering import Numbers
from dreadfield.engine.scenario.schema import ScenarioFile, WeaponTable


def set_weapons(state: State, file: ScenarioFile, numbers: Numbers) -> None:
    rules = state.rules
    _set_weapon(state.weapons[EXPLOSION], WeaponTable(dice=rules.explosion_dice), state, numbers)
    state.weapons[EXPLOSION].blast = rules.explosion_metres / rules.metres_per_inch
    state.weapons[EXPLOSION].number = EXPLOSION
    for name, number in numbers.weapons.items():
        given = file.weapons[name] if number else WeaponTable(adds_strength=True)
        _set_weapon(state.weapons[number], given, state, numbers)
        state.weapons[number].number = number


def _set_weapon(weapon: Weapon, given: WeaponTable, state: State, numbers: Numbers) -> None:
    for name in fields_of(Weapon).keys() & WeaponTable.model_fields.keys():
        setattr(weapon, name, getattr(given, name))
    scale = state.rules.metres_per_inch if given.metres else 1
    weapon.reach, weapon.blast = given.range / scale, given.blast / scale
    weapon.category = numbers.weapon_kinds.get(given.kind or "", 0)
