"""A faction as one side may draw it: a line for each profile, with its limits and its loadouts."""

from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from dreadfield.engine.deal.plan import PSYCHIC_POINTS
from dreadfield.engine.model.enums import Side
from dreadfield.engine.model.state import MAX_UNITS
from dreadfield.engine.scenario.resolve import Entry, Resolved


def price_of(entry: Entry, models: int) -> float:
    """A psychic whose level is drawn is priced at the highest."""
    return entry.points(models) + PSYCHIC_POINTS[max(entry.profile.psi_level or [0])]


@dataclass(frozen=True)
class Line:
    key: str
    least: int
    most: int
    first: int
    """The number of its first entry."""
    entries: tuple[Entry, ...]

    @cached_property
    def cheapest(self) -> float:
        return min(price_of(entry, entry.profile.models[0]) for entry in self.entries)

    @cached_property
    def dearest(self) -> float:
        return max(price_of(entry, entry.profile.models[1]) for entry in self.entries)

    @cached_property
    def psychic(self) -> bool:
        return all(entry.profile.psi_level for entry in self.entries)


@dataclass(frozen=True)
class ArmyList:
    side: Side
    faction: str
    lines: list[Line]
    units: tuple[int, int]
    """The fewest and most that the side may draw."""
    psychics: int
    """PSI-1: none if the side lists one."""

    @property
    def least_points(self) -> float:
        """What the units that every army needs cost."""
        return round(sum(line.least * line.cheapest for line in self.lines), 9)

    def most_units(self, points: int) -> int:
        left, units = points - self.least_points, sum(line.least for line in self.lines)
        for price in sorted(line.cheapest for line in self.lines for _ in range(line.most - line.least)):
            left -= price
            units += left > -1e-6
        return min(units, self.units[1])


def lines_of(resolved: Resolved, faction: str) -> list[Line]:
    drawn = [(number, entry) for number, entry in enumerate(resolved.entries) if entry.faction == faction]
    lines = []
    for key, loadouts in groupby(drawn, lambda each: each[1].table.profile):
        numbers, entries = zip(*loadouts, strict=True)
        lines.append(Line(key, *resolved.file.profiles[key].in_army, numbers[0], entries))
    return lines


def army_lists(resolved: Resolved) -> list[ArmyList]:
    """One for each faction that each side may draw. With mirrored armies, red draws for both."""
    if not (armies := resolved.file.armies):
        return []
    lists = []
    for side in [Side.RED] if armies.mirrored else Side:
        rosters = [resolved.listed(each) for each in (Side if armies.mirrored else [side])]
        units = armies.units if "units" in armies.model_fields_set else (1, MAX_UNITS - max(map(len, rosters)))
        psychics = int(not any(entry.profile.psi_level for roster in rosters for entry, _ in roster))
        for faction in getattr(armies, side.label):
            lists.append(ArmyList(side, faction, lines_of(resolved, faction), units, psychics))
    return lists
