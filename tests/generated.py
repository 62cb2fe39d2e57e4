"""Hypothesis strategies for valid scenarios, with every number free to reach its limits."""

from hypothesis import assume
from hypothesis import strategies as st

from dreadfield.engine import InputError, load_scenario
from dreadfield.engine.model.enums import TESTS, Reach, Role, Stat, Target, When
from dreadfield.engine.rules.core.units import footprint
from dreadfield.engine.scenario.schema import DOORS, Profile, RulesTable, Skills, WeaponTable
from dreadfield.engine.scenario.schema.house_rules import GRANTABLE, MOMENTS

MINDS = ["fear", "terror", "stubborn", "immune-to-fear", "immune-to-terror", "immune-to-panic", "hero"]
BODIES = [*MINDS, "stupid", "stupid-mount", "frenzy", "flying"]
HOUSE = ["aura", "knack", "spark", "echo", "spite"]
KNOWN = st.sampled_from([{}, {"powers": ["hex", "boon", "attack", "stun", "hypno"]}])
BLADE = ["dice", "bonus", "adds_strength", "penetration", "proven", "flame", "tearing", "fearsome"]
GUN = [*BLADE, "semi_auto", "full_auto", "concussive", "accurate", "reliable", "storm", "metres", "magazine", "reload"]
GUN += ["move_or_fire"]
WARDS, SIDES = st.sampled_from([{}, {}, {"ward": 2}, {"ward": 6}]), st.sampled_from([10, 10, 6, 3])
BODY = ["points", "move", "weapon_skill", "ballistic_skill", "strength", "toughness", "wounds", "initiative"]
BODY += ["attacks", "armour", "action_points", "size", "force_field"]


def values_of(field):
    """Anything within a field's own limits."""
    if field.annotation is bool:
        return st.booleans()
    least, most = (next(getattr(m, end) for m in field.metadata if hasattr(m, end)) for end in ("ge", "le"))
    return st.sampled_from([least, most]) | (st.integers if field.annotation is int else st.floats)(least, most)


def some_keys(table, keys, most):
    pairs = st.one_of([st.tuples(st.just(key), values_of(table.model_fields[key])) for key in keys])
    return st.lists(pairs, max_size=most).map(dict)


def some(choices, most=3):
    return st.lists(st.sampled_from(choices), max_size=most, unique=True)


def span(least, most):
    return st.lists(st.integers(least, most), min_size=2, max_size=2).map(sorted)


RULES = some_keys(RulesTable, RulesTable.model_fields, 20)
BLADES = some_keys(WeaponTable, [*BLADE, "parries"], 4)
GUNS = some_keys(WeaponTable, GUN, 5)
BODY_KEYS = some_keys(Profile, BODY, 5)
HULL_KEYS = some_keys(Profile, ["manoeuvrability", "shells"], 2)
SKILLS = some_keys(Skills, ["command", "operate", "tech_use", "awareness"], 4)


@st.composite
def guns(draw):
    template = draw(st.sampled_from([{}, {}, {"spray": True}, {"blast": 2}, {"blast": 48}]))
    return {
        "range": draw(st.sampled_from([24, 8, 0.5, 1000])),
        "kind": "hot",
        "sides": draw(SIDES),
        **template,
        **draw(GUNS),
    }


@st.composite
def effects(draw):
    amounts = st.sampled_from([1, "D3", "2D6+1", 40])
    parts = {"heal": amounts, "wounds": amounts, "lose_models": amounts, "shaken": st.just(True)}
    parts |= {"test": st.sampled_from([test.label for test in TESTS]), "applies": st.sampled_from([*HOUSE, *GRANTABLE])}
    return {key: draw(parts[key]) for key in draw(st.sets(st.sampled_from(list(parts)), min_size=1, max_size=2))}


@st.composite
def reaches(draw):
    reach = draw(st.sampled_from(Reach))
    return {"reach": reach.label, "within": draw(st.sampled_from([6, 240])) if reach != Reach.SELF else 0}


@st.composite
def house_rules(draw):
    amounts, stats = st.sampled_from([1, -1, 60, -60, 10]), [stat.label for stat in Stat if stat != Stat.HIT_ONES]
    modifiers = draw(st.dictionaries(st.sampled_from(stats), amounts, min_size=1, max_size=4))
    foes = 0 if modifiers.keys() & {"move", "range", "action-points"} else 1
    return draw(reaches()) | {
        "when": draw(st.sampled_from(When)).label,
        "modifiers": modifiers,
        "rerolls": draw(some(["leadership", "ballistic-skill", "panic-test", "hit-ones", "damage"], 2)),
        "against": draw(some(["squad", "fear", "knack"], foes)),
        "grants": draw(some(GRANTABLE, 2)),
    }


@st.composite
def triggers(draw):
    """Most act at moments that effects bring about, so that they set one another off."""
    chained = ["turn-start", "wound-taken", "model-killed", "destroyed", "broken", "failed-leadership-test"]
    return draw(reaches()) | {
        "on": draw(st.sampled_from(chained) | st.sampled_from([moment.label for moment in MOMENTS])),
        "effect": draw(effects()),
        **draw(st.sampled_from([{}, {}, {"roll": "3+"}, {"uses": 1}, {"when": "in-melee"}])),
    }


@st.composite
def powers(draw):
    return draw(reaches()) | {"target": draw(st.sampled_from(Target)).label, "effect": draw(effects())}


@st.composite
def differences(draw):
    """What sets a member or an option apart."""
    keys = draw(BODY_KEYS) | draw(WARDS) | {"traits": draw(some([*BODIES, *HOUSE])), "points": draw(st.floats(0, 50))}
    keys |= draw(st.sampled_from([{}, {"leadership": 12}, {"leadership": [0, 3]}, {"melee_weapon": "blade"}]))
    return keys | dict.fromkeys(draw(some(["weapon", "second_weapon"])), "big-gun")


@st.composite
def mixed(draw, least):
    """Members and options, for which a squad of at least so many models has room."""
    count = draw(st.integers(0, min(4, least - 1)))
    members = [{"name": f"member {number}", **draw(differences())} for number in range(count)]
    return {"members": members, "options": {"one": draw(differences()) | {"models": 1}, "all": draw(differences())}}


@st.composite
def profiles(draw, kind):
    profile = {"based_on": "none", "leadership": draw(span(0, 12)), **draw(BODY_KEYS), **draw(WARDS)}
    profile |= {"base": draw(st.sampled_from([0.5, 0.25, 0.8])), "fears": draw(some(["hot"]))}
    profile |= {"hates": draw(some(["everyone", "squad", "tank"], 1)), "traits": draw(some(HOUSE, 5))}
    if kind == "tank":
        profile["traits"] += draw(some([*MINDS, "tracked", "enclosed", "reinforced", "rugged", "paranoia"], 5))
        roles = [role.label for role in Role]
        return profile | {
            "nature": "machine",
            "base": draw(st.sampled_from([1.75, 0.25, 4])),
            "integrity": draw(st.sampled_from([20, 1, 1000])),
            "hull_armour": draw(st.sampled_from([[10, 5, 0], [0, 0, 0], [100, 100, 100]])),
            "crew": [role for role in roles if role not in draw(some(roles, 1))] or roles,
            "skills": dict.fromkeys(roles, draw(SKILLS)),
            "cannon": draw(st.sampled_from([{"he": "gun", "ap": "big-gun"}, {"hei": "big-gun"}, {}])),
            "hull_weapon": draw(st.sampled_from(["gun", "none"])),
            "pintle_weapon": draw(st.sampled_from(["big-gun", "none"])),
            **draw(HULL_KEYS),
        }
    profile["traits"] += draw(some(BODIES))
    for key in ("weapon", "second_weapon", "special_weapon"):
        profile[key] = draw(st.sampled_from(["gun", "big-gun", "none"]))
    profile["melee_weapon"] = draw(st.sampled_from(["blade", "none"]))
    if kind in ("squad", "mob"):
        profile["traits"] += draw(some(["unbreakable", "swarm"], 1)) if kind == "mob" else []
        models = draw(span(2, 10) if kind == "squad" else span(1, 40))
        profile["points"] = min(profile.get("points", 10), 4900)  # Leaves room for two options.
        return profile | {"models": models, **draw(mixed(models[0]))}
    profile["traits"] += [draw(st.sampled_from(["monster", "robot"])) if kind == "beast" else "character"]
    profile["base"] = draw(st.sampled_from([0.5, 0.25, 2]))
    return profile | ({"psi_level": draw(span(1, 3)), **draw(KNOWN)} if kind == "seer" else {})


def radius_of(profile):
    return footprint(profile["base"], profile.get("models", [1, 1])[1])


@st.composite
def rosters(draw, side, known, room):
    """As many of the drawn units as cover no more than `room` square inches."""
    kinds = draw(st.lists(st.sampled_from(["squad", "leader", "mob", "tank", "beast"]), min_size=2, max_size=6))
    kinds = ["squad", *draw(some(["seer"])), *kinds * draw(st.sampled_from([1, 1, 5]))]
    units = []
    for number, kind in enumerate(kinds):
        unit = {"name": f"{side} {number}", "profile": kind, "general": number == 2}
        unit["take"] = draw(some(["one", "all"])) if "options" in known[kind] else []
        fits = known[kind]["base"] <= footprint(known["squad"]["base"], known["squad"]["models"][0])
        if kind in ("leader", "seer") and fits and draw(st.booleans()):
            units.append(unit | {"joined": f"{side} 0"})
        elif not units or (room := room - (2 * radius_of(known[kind])) ** 2) > 0:
            units.append(unit | {"hidden": draw(st.sampled_from([0, 0, 0.5]))})
    return units


@st.composite
def terrain(draw, width, depth):
    kind = draw(st.sampled_from(["wood", "ruin", "rock", "building", "crate", "minefield"]))
    sides = st.floats(0.5, min(width, depth) / (6 if kind in ("rock", "building") else 2))
    piece = {
        "kind": kind,
        "at": [draw(st.floats(0, width)), draw(st.floats(0, depth))],
        "size": [draw(sides), draw(sides)],
    }
    if kind == "building":
        piece |= {"door": draw(st.sampled_from(DOORS)), "sealed": draw(st.booleans())}
    return piece | ({"owner": draw(st.sampled_from(["red", "blue"]))} if kind == "minefield" else {})


@st.composite
def faction_armies(draw, document):
    """The document's definitions become those of two factions, from which both sides draw a few more units."""
    tables = {
        table: {f"{faction}.{name}": keys for faction in ("east", "west") for name, keys in document[table].items()}
        for table in ("weapons", "traits", "powers", "profiles")
    }
    for key, profile in tables["profiles"].items():
        tables["profiles"][key] = profile | {"in_army": [0, 0 if key.endswith("mob") else 2]}
    for faction in ("east", "west"):  # One that any draw can afford, and that brings it up to its points.
        tables["profiles"][f"{faction}.levy"] = {"models": [1, 10], "points": 20, "base": 0.25, "in_army": [1, 3]}
    listed = {
        side: [unit | {"profile": f"{faction}.{unit['profile']}"} for unit in document[side][:4]]
        for side, faction in (("red", "east"), ("blue", "west"))
    }
    armies = {"points": draw(st.sampled_from([20, 200, 500])), "red": "east", "blue": ["east", "west"], "units": [1, 4]}
    return tables | listed | {"factions": {"east": "East", "west": "West"}, "armies": armies}


@st.composite
def scenarios(draw):
    width, depth = draw(st.sampled_from([(30, 24), (20, 16), (48, 36), (240, 16), (90, 60)]))
    known = {kind: draw(profiles(kind)) for kind in ("squad", "mob", "leader", "seer", "beast", "tank")}
    cover = ("wood", "ruin", "crate", "minefield", "rock", "building")
    scenery = {kind: draw(span(0, 2)) for kind in cover} | {
        "objective": draw(span(0, 7)),
        "mirrored": draw(st.booleans()),
    }
    document = {
        "table": [width, depth],
        "turns": draw(st.sampled_from([6, [1, 12], 50])),
        "head_start": draw(st.sampled_from([0, [-10_000, 10_000]])),
        "format": draw(st.sampled_from([2, 1])),
        "rules": draw(RULES),
        "mission": draw(st.sampled_from([{}, {"kill_points": False, "first": "blue", "score_from": 1}])),
        "weapons": {"gun": draw(guns()), "big-gun": draw(guns()), "blade": draw(BLADES)},
        "traits": {"aura": draw(house_rules()), "knack": draw(house_rules())}
        | {name: draw(triggers()) for name in HOUSE[2:]},
        "powers": {"hex": draw(powers()), "boon": draw(powers())},
        "profiles": known,
        "red": draw(rosters("Red", known, width * depth / 10)),
        "blue": draw(rosters("Blue", known, width * depth / 10)),
        "terrain": draw(st.lists(terrain(width, depth), max_size=8)),
        "objectives": draw(st.sampled_from([[], [{"at": [5, 5], "worth": 0}], [{"at": [9, 8], "worth": 10_000}]])),
        "scenery": scenery,
    }
    return document | (draw(faction_armies(document)) if draw(st.integers(0, 2)) == 2 else {})


def loaded(document):
    """Only dealing tells whether the armies fit the table. Any other refusal is a failure."""
    try:
        return load_scenario(document)
    except InputError as error:
        assume("there is no room" not in str(error))
        raise
