"""What the units, sites, traits and powers of one battle are called."""

from dataclasses import dataclass
from functools import lru_cache

from dreadfield.engine.model.access import field
from dreadfield.engine.model.enums import Ground, Side
from dreadfield.engine.model.state import State
from dreadfield.engine.scenario.loading import Scenario
from dreadfield.engine.text.house_rules import power_names, trait_names


@dataclass(frozen=True)
class Names:
    units: tuple[str, ...]
    profiles: tuple[str, ...]
    sites: tuple[str, ...]
    traits: tuple[str, ...]
    powers: tuple[str, ...]
    kinds: tuple[tuple[str, ...], ...]
    """For each unit, its kinds of model. The ordinary kind has no name."""
    weapons: tuple[str, ...]

    def __hash__(self) -> int:
        return hash(self.units)  # Every move looks its actions up by this.


def names_in(scenario: Scenario, state: State) -> Names:
    units = field(state, "units")[: field(state, "unit_starts")[2]]
    roster = zip(units["recruit"].tolist(), units["side"].tolist(), (units["full_models"] > 1).tolist(), strict=True)
    return _names(scenario, tuple(roster), tuple(field(state, "site_starts").tolist()))


@lru_cache(maxsize=1024)
def _names(scenario: Scenario, roster: tuple[tuple[int, int, bool], ...], site_starts: tuple[int, ...]) -> Names:
    book = _book(scenario)
    taken, units = {book.given[recruit] for recruit, _, _ in roster}, []
    for recruit, side, is_squad in roster:
        if (name := book.given[recruit]) is None:
            name = plain = book.plain[recruit][side][is_squad]
            number = 1
            while name in taken:
                number += 1
                name = f"{plain} {number}"
            taken.add(name)
        units.append(name)
    profiles = tuple([book.profiles[recruit] for recruit, _, _ in roster])
    kinds = tuple([book.kinds[recruit] for recruit, _, _ in roster])
    return Names(tuple(units), profiles, _sites(site_starts), book.traits, book.powers, kinds, book.weapons)


class _Book:
    """The names that a scenario fixes. The lists have an item for each of its entries."""

    def __init__(self, scenario: Scenario) -> None:
        entries, bare, weapons = [entry.table for entry in scenario.entries], scenario.file.bare, scenario.weapon_names
        self.given: list[str | None] = [getattr(entry, "name", None) for entry in entries]
        self.profiles = [bare(entry.profile) for entry in entries]
        self.plain = [_plain_names(entry.profile, bare(entry.profile)) for entry in entries]
        self.kinds = [tuple(kind.name for kind in entry.kinds) for entry in scenario.entries]
        self.traits, self.powers = trait_names(scenario), power_names(scenario)
        self.weapons = tuple(bare(weapons.get(number, "")) for number in range(max(weapons) + 1))


_book = lru_cache(maxsize=256)(_Book)


def _plain_names(key: str, profile: str) -> list[list[str]]:
    """By side, and by whether it is a squad."""
    says_so = profile != key and profile.endswith("squad")  # A faction's `rifle-squad`.
    return [[f"{side.label.title()} {profile}{end}" for end in ("", "" if says_so else " squad")] for side in Side]


@lru_cache(maxsize=1024)
def _sites(starts: tuple[int, ...]) -> tuple[str, ...]:
    """CORE-11: minefields are not numbered, since a number would tell of the others."""
    return tuple(
        ground.label if ground == Ground.MINEFIELD else f"{ground.label} {number + 1}"
        for ground in Ground
        for number in range(starts[ground + 1] - starts[ground])
    )
