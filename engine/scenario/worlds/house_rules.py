"""Inventing traits and powers. Each is put together from parts that make sense together, and named for what it does."""

from typing import NamedTuple

from dreadfield.engine.scenario.worlds.stream import Stream
from dreadfield.engine.scenario.worlds.weapons import Keys, Named


class Stat(NamedTuple):
    step: int
    """The least change that a designer would write."""
    use: str
    """When it matters: in "melee", in "shooting", for "nerve", or "always"."""
    boons: str
    bane: str


STATS = {
    "move": Stat(1, "always", "fleet swift", "mired"),
    "action-points": Stat(1, "always", "tireless eager", "sluggish"),
    "toughness": Stat(1, "always", "hardy leathery", "withered"),
    "armour": Stat(1, "always", "shielded braced", "corroded"),
    "weapon-skill": Stat(1, "melee", "duellists deft", "clumsy"),
    "strength": Stat(1, "melee", "mighty brawny", "feeble"),
    "attacks": Stat(1, "melee", "furious savage", "cowed"),
    "combat-score": Stat(1, "melee", "relentless close-order", "distracted"),
    "damage": Stat(1, "melee", "envenomed brutal", "blunted"),
    "ballistic-skill": Stat(10, "shooting", "keen-eyed steady-aim", "dazzled"),
    "shot-damage": Stat(1, "shooting", "hot-loads barbed-shot", "damp-powder"),
    "range": Stat(3, "shooting", "far-sighted spotters", "fogbound"),
    "leadership": Stat(1, "nerve", "resolute devoted", "dismayed"),
    "break-test": Stat(1, "nerve", "dogged unyielding", "wavering"),
    "panic-test": Stat(1, "nerve", "stoic callous", "jumpy"),
}
_REROLLS = {
    "hit-ones": ("shooting", "drilled"),
    "ballistic-skill": ("shooting", "deadeye"),
    "damage": ("melee", "cruel"),
    "leadership": ("nerve", "disciplined"),
    "break-test": ("nerve", "oath-bound"),
    "rally-test": ("nerve", "regrouping"),
}
_GRANTS = {
    "stubborn": "last-stand",
    "immune-to-panic": "loyal",
    "immune-to-fear": "fearless",
    "fear": "war-cry",
    "frenzy": "blood-mad",
    "unbreakable": "death-vow",
}
_CONDITIONS = {
    "always": ("always", "always", "in-cover", "in-the-open", "general-alive", "below-half"),
    "melee": ("always", "charging", "charging", "outnumbered", "in-cover", "below-half"),
    "shooting": ("always", "stationary", "stationary", "in-cover", "general-alive"),
    "nerve": ("always", "general-alive", "in-cover", "in-melee", "outnumbered"),
}
_FOES = ("fear", "monster", "character", "frenzy", "stubborn", "hero")
_WITHOUT_A_FOE = ("move", "range", "action-points")


def _help(stream: Stream, uses: tuple[str, ...]) -> tuple[str, str, Keys]:
    """A modifier, a re-roll or a grant: its name, its use and its keys."""
    use = stream.one_of(*uses)
    if use == "nerve" and stream.chance(45):
        trait = stream.one_of(*_GRANTS)
        return _GRANTS[trait], use, {"grants": [trait]}
    if use != "always" and stream.chance(30):
        roll = stream.one_of(*(roll for roll, (its_use, _) in _REROLLS.items() if its_use == use))
        return _REROLLS[roll][1], use, {"rerolls": [roll]} | stream.maybe(20, uses=stream.between(2, 6))
    first, second = stream.some_of([name for name, stat in STATS.items() if stat.use == use], 2)
    names = [first, second] if stream.chance(25) else [first]
    modifiers = {name: STATS[name].step * stream.one_of(1, 1, 2) for name in names}
    return stream.one_of(*STATS[first].boons.split()), use, {"modifiers": modifiers}


def _hindrance(stream: Stream, most: int) -> Named:
    names = stream.some_of(list(STATS), stream.between(1, 2))
    return STATS[names[0]].bane, {"modifiers": {name: -STATS[name].step * stream.between(1, most) for name in names}}


def knack(stream: Stream, uses: tuple[str, ...]) -> Named:
    """A trait that helps its bearer."""
    name, use, keys = _help(stream, uses)
    when = stream.one_of(*_CONDITIONS[use][1 if "grants" in keys else 0 :])
    if when != "always":
        return name, {"when": when} | keys
    limited = "grants" not in keys and not keys.get("modifiers", {}).keys() & _WITHOUT_A_FOE and stream.chance(35)
    return (f"{(foe := stream.one_of(*_FOES))}-hunters", keys | {"against": [foe]}) if limited else (name, keys)


def aura(stream: Stream) -> Named:
    if stream.chance(30):
        name, keys = _hindrance(stream, 1)
        return f"{name}-foes", {"reach": "enemies", "within": stream.one_of(3, 4, 6, 8)} | keys
    name, _, keys = _help(stream, ("nerve", "nerve", "melee", "shooting", "always"))
    noun = stream.one_of("banner", "chant", "example")
    return f"{name}-{noun}", {"reach": "friends", "within": stream.one_of(4, 6, 8, 12)} | keys


def mark(stream: Stream) -> Named:
    """A trait for effects to apply: a curse or a blessing."""
    if stream.chance(55):
        return _hindrance(stream, 2)
    name, _, keys = _help(stream, ("always", "melee", "shooting"))
    return f"made-{name}", {key: value for key, value in keys.items() if key != "uses"}


def is_curse(trait: Keys) -> bool:
    return min(trait.get("modifiers", {}).values(), default=0) < 0


def _harm(stream: Stream, applied: Named) -> Named:
    effects: list[Named] = [
        ("searing", {"wounds": stream.one_of(1, "D3", "D3")}),
        ("rending", {"wounds": stream.one_of(1, "D3", "D6")}),
        ("numbing", {"shaken": True}),
        ("harrowing", {"test": stream.one_of("panic-test", "panic-test", "fear-test", "stupidity-test")}),
    ]
    return stream.one_of(*effects, *[("cursing", {"applies": applied[0]})] * 2 * is_curse(applied[1]))


def _boon(stream: Stream, applied: Named, heals: bool) -> Named:
    effects: list[Named] = [("rousing", {"applies": stream.one_of("frenzy", "stubborn", "fear", "unbreakable")})]
    effects += [("mending", {"heal": stream.one_of(1, 1, "D3")})] * 3 * heals
    return stream.one_of(*effects, *[("exalting", {"applies": applied[0]})] * 3 * (not is_curse(applied[1])))


_STRIKES = {
    "charge": ("impact", 1),
    "wound-taken": ("blood", 1),
    "destroyed": ("death", 3),
    "won-melee": ("triumph", 6),
    "turn-start": ("presence", 3),
    "model-killed": ("slaughter", 4),
}
"""Moments at which a trait may strike at enemies, with a name and a reach."""
_BOONS = {"turn-start": "vigour", "model-killed": "feast", "won-melee": "glory", "wound-taken": "pain"}
_FLAWS = ("failed-break-test", "failed-panic-test", "failed-fear-test", "failed-leadership-test", "broken")


def trigger(stream: Stream, applied: Named, heals: bool) -> Named:
    """A trait that acts. Only a bearer of several wounds `heals`."""
    limit: Keys = stream.one_of({}, {"roll": f"{stream.between(3, 5)}+"}, {"uses": stream.between(1, 2)})
    kind = stream.weighted({"strike": 5, "boon": 5 if heals else 3, "flaw": 2})
    if kind == "flaw":
        effect = stream.one_of({"lose_models": 1}, {"lose_models": "D3"}, {"wounds": "D3"}, {"shaken": True})
        return stream.one_of("unstable", "faithless", "brittle"), {"on": stream.one_of(*_FLAWS), "effect": effect}
    moment = stream.one_of(*(_STRIKES if kind == "strike" else _BOONS))
    if moment in ("turn-start", "wound-taken", "model-killed") and not limit:
        limit = {"roll": f"{stream.between(4, 5)}+"}
    if kind == "boon":
        name, effect = _boon(stream, applied, heals)
        return f"{name}-{_BOONS[moment]}", {"on": moment, **limit, "effect": effect}
    (name, effect), (noun, within) = _harm(stream, applied), _STRIKES[moment]
    return f"{name}-{noun}", {"on": moment, **limit, "reach": "enemies", "within": within, "effect": effect}


def power(stream: Stream, applied: Named) -> Named:
    target = stream.weighted({"enemy": 6, "friend": 3, "self": 1})
    hostile = target == "enemy" or (target == "self" and stream.chance(50))
    name, effect = _harm(stream, applied) if hostile else _boon(stream, applied, heals=True)
    if target == "enemy" and stream.chance(10):
        name, effect = "devouring", {"lose_models": stream.one_of(1, "D3")}
    keys: Keys = {"target": target} | ({} if target == "self" else {"range": stream.one_of(12, 18, 18, 24)})
    if target == "self" or stream.chance(20):
        within = stream.one_of(6, 8) if target == "self" else stream.one_of(2, 4)
        keys |= {"reach": "enemies" if hostile else "friends", "within": within}
    return f"{name}-{'wave' if 'reach' in keys else stream.one_of('word', 'gaze', 'rite')}", keys | {"effect": effect}
