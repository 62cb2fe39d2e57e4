"""The numbers by which the kernels know a scenario's weapons, profiles, traits and powers."""

from dataclasses import dataclass

from dreadfield.engine.deal.plan import MAX_PROFILES, Span
from dreadfield.engine.inputs.errors import require
from dreadfield.engine.inputs.read_only import read_only
from dreadfield.engine.model.enums import FIRST_HOUSE_TRAIT, Trait
from dreadfield.engine.model.state import MAX_HOUSE_TRAITS, MAX_POWERS, MAX_WEAPONS
from dreadfield.engine.rules.combat.blasts import EXPLOSION
from dreadfield.engine.scenario.resolve import Resolved
from dreadfield.engine.scenario.resolve.names import weapons_of
from dreadfield.engine.scenario.schema import NOTHING

_BITS = 63
"""Sets of kinds of weapon are bit masks."""


@dataclass(frozen=True)
class Numbers:
    weapons: dict[str, int]
    weapon_kinds: dict[str, int]
    profiles: dict[str, int]
    traits: dict[str, int]
    powers: dict[str, int]


def numbers_of(resolved: Resolved) -> Numbers:
    file, entries = resolved.file, resolved.entries
    carried = [name for entry in entries for kind in entry.kinds for name in weapons_of(kind.profile).values()]
    kinds = [kind for name in carried if (kind := file.weapons[name].kind)]
    house = _numbered(list(file.traits), FIRST_HOUSE_TRAIT, FIRST_HOUSE_TRAIT + MAX_HOUSE_TRAITS, "traits")
    return Numbers(
        weapons=read_only({NOTHING: 0} | _numbered(carried, EXPLOSION + 1, MAX_WEAPONS, "weapons")),
        weapon_kinds=read_only(_numbered(kinds, 1, _BITS, "weapons' kinds")),
        profiles=read_only(_numbered([entry.table.profile for entry in entries], 0, MAX_PROFILES, "profiles")),
        traits=read_only({trait.label: int(trait) for trait in Trait} | house),
        powers=read_only(_numbered(list(file.powers), 0, MAX_POWERS, "powers")),
    )


def _numbered(names: list[str], first: int, limit: int, what: str) -> dict[str, int]:
    numbers = {name: number for number, name in enumerate(dict.fromkeys(names), first)}
    require(first + len(numbers) <= limit, what, f"{len(numbers)} are in use, and the limit is {limit - first}")
    return numbers


def set_span(span: Span, given: tuple[int, int]) -> None:
    span.least, span.most = given
