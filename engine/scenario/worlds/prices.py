"""What an invented model is worth, by a formula whose weights `benchmarks/worlds.py fit` fitted to play.

    points = (weighted sum of its threats) ** exponent * exp(weighted sum of its qualities) + weighted sum of its gifts

Prices are rounded to a quarter, so a processor's last bit cannot change a world.
"""

import json
import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from dreadfield.engine.scenario.worlds.house_rules import STATS
from dreadfield.engine.scenario.worlds.weapons import Keys

Tables = Mapping[str, Mapping[str, Keys]]
"""A faction's weapons, traits and powers, by name."""
WEIGHTS_FILE = Path(__file__).with_name("prices.json")
HUMAN: Keys = {"move": 4, "weapon_skill": 3, "ballistic_skill": 30, "strength": 3, "toughness": 7, "wounds": 1}
HUMAN |= {"initiative": 3, "attacks": 1, "leadership": 7, "armour": 3, "action_points": 6}
"""What a profile has if it does not say."""
LEVEL_POINTS = (0, 6, 9, 12)
"""What the rules add for a psychic's level."""

_FISTS = {"damage": "D10", "adds_strength": True}
_TARGETS = {"troops": HUMAN, "monsters": HUMAN | {"toughness": 9, "armour": 5, "wounds": 4}}
_TARGETS["vehicles"] = HUMAN | {"integrity": 25, "hull_armour": [20, 16, 12]}
_USUAL_HITS = (("D10+3", 0, 0.55), ("D10+5", 2, 0.3), ("2D10+4", 5, 0.1), ("3D10+6", 9, 0.05))
"""What a model must expect to be hit by: the damage, the penetration, and how often."""
_CRITICALS = 16
_IN_FORCE = {"always": 1.0, "general-alive": 0.8, "charging": 0.6, "stationary": 0.6, "in-the-open": 0.6}
_SELDOM = 0.3


class Measures(NamedTuple):
    threats: dict[str, float]
    """The harm that it can do, of each sort."""
    qualities: dict[str, float]
    """What makes that harm count for more."""
    gifts: dict[str, float]
    """What it brings to an army apart from itself."""


@cache
def weights() -> dict[str, Any]:
    known: dict[str, Any] = json.loads(WEIGHTS_FILE.read_text("utf-8"))
    return known


def weapons_of(model: Keys) -> list[str]:
    return [*(name for key, name in model.items() if key.endswith("weapon")), *model.get("cannon", {}).values()]


@cache
def _totals(damage: str) -> dict[int, float]:
    """The chance of each total of dice such as "2D10+4"."""
    dice, sides, bonus = re.findall(r"(\d*)D(\d+)\+?(\d*)", damage)[0]
    totals = {int(bonus or 0): 1.0}
    for _ in range(int(dice or 1)):
        before, totals = totals, defaultdict(float)
        for total, chance in before.items():
            for face in range(1, int(sides) + 1):
                totals[total + face] += chance / int(sides)
    return totals


def _harm(damage: str, bonus: int, penetration: int, target: Keys) -> float:
    """The share of a model that one hit takes."""
    if "integrity" in target:
        return _share(
            damage, bonus - max(0, target["hull_armour"][1] - penetration), 1, target["integrity"] + _CRITICALS
        )
    return _share(damage, bonus - max(0, target["armour"] - penetration), target["toughness"], target["wounds"])


@cache
def _share(damage: str, bonus: int, toughness: int, wounds: int) -> float:
    each = (chance * min(wounds, max(0, total + bonus) // toughness) for total, chance in _totals(damage).items())
    return math.fsum(each) / wounds


def _harms(model: Keys, weapon: Keys) -> Iterator[tuple[str, float]]:
    bonus = model["strength"] * weapon.get("adds_strength", 0) + 2 * weapon.get("tearing", 0)
    for name, target in _TARGETS.items():
        yield name, _harm(weapon["damage"], bonus, weapon.get("penetration", 0), target)


def _threats(model: Keys, tables: Tables, squad: float) -> dict[str, float]:
    threats = defaultdict[str, float](float, presence=1.0)
    guns = [(key, name) for key, name in model.items() if key.endswith("weapon") and key != "melee_weapon"]
    for key, name in [*guns, *(("cannon", name) for name in model.get("cannon", {}).values())]:
        gun = tables["weapons"][name]
        share = {"special_weapon": 1 / squad, "second_weapon": 1.0, "cannon": 0.6 / len(model.get("cannon", "."))}
        shots = share.get(key, 1.0) * (0.65 if "move_or_fire" in gun else 1.0) * (1.5 if "storm" in gun else 1.0)
        hits = shots * (0.5 if "spray" in gun else (model["ballistic_skill"] + 15 + 10 * ("accurate" in gun)) / 100)
        harms = dict(_harms(model, gun))
        fire, reach = hits * harms["troops"], min(36, gun["range"]) / 24
        threats["spray" if "spray" in gun else "fire"] += fire
        threats["long-fire"] += fire * reach * reach
        threats["bursts"] += fire * reach * math.sqrt(max(gun.get("semi_auto", 1), gun.get("full_auto", 1)) - 1)
        threats["blasts"] += fire * reach * gun.get("blast", 0) ** 2
        threats["fire-at-monsters"] += hits * reach * harms["monsters"]
        threats["fire-at-vehicles"] += hits * reach * harms["vehicles"]
    if "integrity" not in model:
        blade = tables["weapons"].get(model.get("melee_weapon", ""), _FISTS)
        edge = model["weapon_skill"] - 3 + 1.5 * math.log(model["attacks"]) + 0.7 * blade.get("parries", 0)
        blows, harms = (edge + math.sqrt(edge * edge + 4)) / 2, dict(_harms(model, blade))
        threats["melee"] = blows * harms["troops"]
        threats["fast-melee"] = blows * harms["troops"] * (model["move"] / 4) ** 2
        threats["melee-with-monsters"] = blows * (harms["monsters"] + harms["vehicles"])
    return threats


def _hits_to_kill(model: Keys) -> float:
    harm = math.fsum(often * _harm(damage, 0, penetration, model) for damage, penetration, often in _USUAL_HITS)
    return 6 / (int(model.get("ward", "7")[0]) - 1) / harm


def _helps(trait: Keys) -> dict[str, float]:
    """Its modifiers, re-rolls and grants, in steps of each use."""
    helps = defaultdict[str, float](float)
    for stat, amount in trait.get("modifiers", {}).items():
        helps[STATS[stat].use] += abs(amount) / STATS[stat].step
    for roll in trait.get("rerolls", ()):
        use, steps = {"hit-ones": ("shooting", 0.7), "ballistic-skill": ("shooting", 2), "damage": ("always", 2)}.get(
            roll, ("nerve", 1.5)
        )
        helps[use] += steps * (0.5 if "uses" in trait else 1)
    helps["nerve"] += 2 * len(trait.get("grants", ()))
    share = _IN_FORCE.get(trait.get("when", "always"), _SELDOM) * (_SELDOM if "against" in trait else 1)
    return {use: steps * share for use, steps in helps.items() if steps}


def _effect(rule: Keys) -> tuple[str, float]:
    """Which part it has, and how much of it may be expected."""
    ((part, amount),) = rule["effect"].items()
    mean = {"D3": 2.0, "D6": 3.5}.get(amount, 1.0) * (7 - int(rule.get("roll", "1")[0])) / 6
    return "wounds" if part == "lose_models" else part, mean * (0.7 if "uses" in rule else 1)


def measures_of(model: Keys, tables: Tables) -> Measures:
    """Of one model: a profile's keys, with those of its member or option over them."""
    model, squad = HUMAN | model, sum(model.get("models", (1, 1))) / 2
    qualities = defaultdict[str, float](float, base=1.0, staying=math.log(_hits_to_kill(model) / _hits_to_kill(HUMAN)))
    qualities |= {key: model[key] - HUMAN[key] for key in ("move", "initiative", "leadership", "action_points")}
    qualities |= {"skill": model["weapon_skill"] - 3, "nerve-squared": (model["leadership"] - 8) ** 2 / 2}
    qualities |= {"aim": math.log(model["ballistic_skill"] / 30), "unarmed": not model.keys() & {"weapon", "integrity"}}
    qualities |= {"squad": math.log(squad / 8), "wounds": math.log(model["wounds"])}
    qualities |= {key: 1.0 for key in ("integrity", "cannon", "hates", "fears") if key in model}
    gifts = defaultdict[str, float](float, unit=1 / squad, psi_level=model.get("psi_level", 0))
    gifts["sergeant"] = model.get("leads", 0)
    for name in model.get("traits", ()):
        if (trait := tables["traits"].get(name)) is None:
            qualities[name] = 1.0
        elif "on" in trait:
            part, mean = _effect(trait)
            if "reach" in trait:
                gifts[f"strikes-{'to-wound' if part == 'wounds' else 'otherwise'}"] += mean / squad
            else:
                qualities["flaw" if trait["on"].startswith(("failed", "broken")) else f"boon-{part}"] += mean
        else:
            for use, steps in _helps(trait).items():
                if "reach" in trait:
                    gifts[f"aura-{use}"] += steps * trait["within"] / 8
                else:
                    qualities[f"knack-{use}"] += steps
    for power in (tables["powers"][name] for name in model.get("powers", ()) if name in tables["powers"]):
        part, mean = _effect(power)
        gifts[f"powers-{'to-wound' if part == 'wounds' else 'otherwise'}"] += mean * (1.5 if "reach" in power else 1)
    return Measures(_threats(model, tables, squad), qualities, gifts)


def points_of(model: Keys, tables: Tables) -> float:
    threat, quality, gift = (
        math.fsum(weights()[group].get(name, 0.0) * amount for name, amount in amounts.items())
        for group, amounts in measures_of(model, tables)._asdict().items()
    )
    points: float = threat ** weights()["exponent"] * math.exp(quality) + gift - LEVEL_POINTS[model.get("psi_level", 0)]
    steps = 4 if points < 20 else 1
    return max(1.0, round(points * steps) / steps)


def varied(profile: Keys, change: Keys) -> Keys:
    """A model of the profile that is a member, or has an option."""
    keys = {key: value for key, value in change.items() if key not in ("models", "points")}
    keys["traits"] = profile.get("traits", []) + change.get("traits", [])
    return profile | keys | {"leads": int("leadership" in change)}


def priced(profile: Keys, tables: Tables) -> Keys:
    """With the points of its models, its members and its options."""
    points = points_of(profile, tables)
    keys: Keys = {"points": points}
    if "members" in profile:
        keys["members"] = [each | {"points": points_of(varied(profile, each), tables)} for each in profile["members"]]
    if "options" in profile:
        keys["options"] = {
            name: each | {"points": max(0.0, points_of(varied(profile, each), tables) - points)}
            for name, each in profile["options"].items()
        }
    return {"points": points} | profile | keys
