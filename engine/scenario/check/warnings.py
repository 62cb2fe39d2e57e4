"""What a scenario may say, but probably does not mean. Each warning is an InputError that is never raised."""

from collections.abc import Iterator, Sequence

from dreadfield.engine.inputs.errors import InputError, meant
from dreadfield.engine.inputs.validation import fold
from dreadfield.engine.jit.records import fields_of
from dreadfield.engine.model.rule_settings import FORMER_RULES, Percent, Rules
from dreadfield.engine.model.state import MAX_UNITS
from dreadfield.engine.scenario.parse import Parsed
from dreadfield.engine.scenario.resolve import Resolved, models_in
from dreadfield.engine.scenario.resolve.army_lists import army_lists, price_of
from dreadfield.engine.scenario.resolve.names import built_in, weapons_of
from dreadfield.engine.scenario.schema import BUILT_IN_TRAITS, DEFINITIONS, ModelKeys, Profile, ScenarioFile
from dreadfield.engine.scenario.schema.stat_lines import SKILL_A_POINT, TOUGHER_BY

_HOW_TO_USE = {
    "profiles": "no unit has this profile",
    "weapons": "no profile or unit carries it",
    "traits": "no profile or unit has it, and no effect applies it",
    "powers": "no psychic lists it in powers",
}
_FEW_PERCENT = range(-4, 5)
"""As a modifier on a d100 it changes next to nothing, so it was meant for a D6."""


def unused(parsed: Parsed, resolved: Resolved) -> Iterator[InputError]:
    """A scenario need not field every profile of a faction, nor use all of a file that it includes."""
    file, used = resolved.file, _in_use(resolved)
    for table in DEFINITIONS:
        for key in getattr(parsed.file, table):
            lent = table == "profiles" if file.faction_of(key) else key not in getattr(parsed.own, table)
            if not lent and (table, key) not in used:
                others = {file.bare(name) for kind, name in used if kind == table} - {file.bare(key)}
                cure = f"did you mean {name!r}?" if (name := meant(file.bare(key), others)) else "use it, or remove it"
                yield InputError(f"{_HOW_TO_USE[table]}; {cure}", f"{table}.{key}")


def _in_use(resolved: Resolved) -> set[tuple[str, str]]:
    file, tables = resolved.file, [entry.table for entry in resolved.entries if not entry.faction]
    models = [model for profile in (*file.profiles.values(), *tables) for model in models_in(profile)]
    effects = [rule.effect for rule in file.traits.values()] + [rule.effect for rule in file.powers.values()]
    feared = {kind for model in models for kind in model.fears}
    names = {
        "profiles": [table.profile for table in tables]
        + [name for profile in file.profiles.values() for name in profile.counts_as],
        "weapons": [name for model in models for name in weapons_of(model).values()]
        + [name for name, weapon in file.weapons.items() if weapon.kind in feared and name in built_in("weapons")],
        "traits": [name for model in models for name in model.traits]
        + [effect.applies for effect in effects if effect and effect.applies],
        "powers": [name for model in models for name in model.powers or []],
    }
    return {(table, name) for table in names for name in names[table]} | resolved.bases


def off_scale(file: ScenarioFile) -> Iterator[InputError]:
    """Values that look like a D6 game's. `file` is as it was parsed, so that each is met once, where it was written."""
    lists: dict[str, Sequence[Profile]] = {
        "red": file.red,
        "blue": file.blue,
        "armies.pool": file.armies.pool if file.armies else [],
    }
    profiles: dict[str, Profile] = {f"profiles.{key}": profile for key, profile in file.profiles.items()}
    profiles |= {f"{key}[{n}]": unit for key, units in lists.items() for n, unit in enumerate(units, 1)}
    for where, profile in profiles.items():
        yield from _model_off_scale(profile, where)
        for number, member in enumerate(profile.members, 1):
            yield from _model_off_scale(member, f"{where}.members[{number}]")
        for name, option in profile.options.items():
            yield from _model_off_scale(option, f"{where}.options.{name}")
    for key, trait in file.traits.items():
        yield from _few_percent(trait.modifiers.get("ballistic-skill", 0), f"traits.{key}.modifiers.ballistic-skill")
    for name, kind in fields_of(Rules).items():
        if kind == Percent and getattr(file.rules, name) not in (getattr(Rules, name), FORMER_RULES.get(name)):
            yield from _few_percent(getattr(file.rules, name), f"rules.{name}")


def _model_off_scale(model: ModelKeys, where: str) -> Iterator[InputError]:
    skills = {f"skills.{role}.{key}": value for role, each in model.skills.items() for key, value in each}
    for key, skill in (skills | {"ballistic_skill": model.ballistic_skill}).items():
        if skill and skill < SKILL_A_POINT:
            cause = f"{skill} is rolled against on a d100; for a classic {skill}, write {SKILL_A_POINT * skill}"
            yield InputError(cause, f"{where}.{key}")
    if (toughness := model.toughness) <= TOUGHER_BY:
        cause = f"a human's is {Profile().toughness}; for a classic {toughness}, write {toughness + TOUGHER_BY}"
        yield InputError(cause, f"{where}.toughness")
    if 2 <= (field := model.force_field) <= 6:
        cause = f'it is a percentage, and stops only rams; for a save on a D6, write ward = "{field}+"'
        yield InputError(cause, f"{where}.force_field")
    yield from _few_percent(model.size, f"{where}.size")
    yield from _few_percent(model.manoeuvrability, f"{where}.manoeuvrability")


def _few_percent(amount: int, where: str) -> Iterator[InputError]:
    if amount and amount in _FEW_PERCENT:
        yield InputError(f"it is added on a d100; for {amount:+} on a D6, write {SKILL_A_POINT * amount}", where)


def never_drawn(resolved: Resolved) -> Iterator[InputError]:
    """Profiles and options that no army can afford, or take; and limits that a pool does not heed."""
    file = resolved.file
    for army in army_lists(resolved):
        points = file.armies.points if file.armies else 0
        psychic = not army.psychics or any(line.psychic and line.least for line in army.lines)
        for line in army.lines:
            where, left = f"profiles.{line.key}", points - army.least_points + (line.cheapest if line.least else 0)
            budget = f"an army has {left:g} of its {points} points for it, after the units that it needs"
            if line.psychic and psychic and not line.least:
                yield InputError(
                    "no army can take it: a side has at most one psychic, and needs another (PSI-1)", where
                )
            elif line.cheapest > left + 1e-6:
                yield InputError(f"no army can afford it: it costs {line.cheapest:g} or more, and {budget}", where)
            else:
                for option in file.profiles[line.key].options:
                    price = min(price_of(each, each.profile.models[0]) for each in line.entries if option in each.taken)
                    if price > left + 1e-6:
                        cause = f"no army can afford it: with it the unit costs {price:g} or more, and {budget}"
                        yield InputError(cause, f"{where}.options.{option}")
    for entry in resolved.entries:
        if file.armies and entry.table in file.armies.pool and entry.profile.in_army != (0, MAX_UNITS):
            yield InputError("a pool does not heed in_army; draw from a faction for that", entry.where)


def misspelt_foes(resolved: Resolved) -> Iterator[InputError]:
    """A faction may name foes that this scenario lacks, so only a name that is nearly a known one is doubted."""
    file = resolved.file
    known = {*resolved.profile_names(), *BUILT_IN_TRAITS, *file.traits, *map(file.bare, file.traits)}
    known |= {"everyone", "red", "blue"}
    named = {f"profiles.{key}.hates": profile.hates for key, profile in file.profiles.items() if file.faction_of(key)}
    named |= {f"traits.{key}.against": trait.against for key, trait in file.traits.items() if file.faction_of(key)}
    for where, names in named.items():
        for name in names:
            if fold(name) not in known and (likely := meant(name, known)):
                yield InputError(f"nothing in this scenario is called {name!r}; did you mean {likely!r}?", where)


def idle_mission(file: ScenarioFile) -> Iterator[InputError]:
    has_objectives = file.objectives or file.scenery.objective[1]
    has_prizes = file.scenery.crate[1] or any(piece.kind == "crate" for piece in file.terrain)
    if not (file.mission.kill_points or has_objectives or has_prizes):
        yield InputError("nothing else scores, so only a wipe-out wins; add an objective", "mission.kill_points")
    if (
        has_objectives
        and "score_from" in file.mission.model_fields_set
        and file.mission.score_from > max(2, file.turns[1])
    ):
        cause = f"the battle ends by turn {file.turns[1]}, so no objective ever scores; lower it, or raise turns"
        yield InputError(cause, "mission.score_from")


def warnings_of(parsed: Parsed, resolved: Resolved) -> tuple[str, ...]:
    """A line for each, with its file and its place there."""
    doubts = [*unused(parsed, resolved), *off_scale(parsed.file), *never_drawn(resolved), *misspelt_foes(resolved)]
    doubts += idle_mission(resolved.file)
    return tuple(dict.fromkeys([*parsed.warnings, *map(parsed.origins.describe, doubts)]))
