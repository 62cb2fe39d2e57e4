"""Small positions with scripted dice, for the rule tests. They work compiled and with NUMBA_DISABLE_JIT=1."""

from contextlib import contextmanager

from dreadfield.engine import Battle
from dreadfield.engine.deal.deal import set_down
from dreadfield.engine.model.enums import Phase, Side, Step
from dreadfield.engine.model.rule_ids import RuleId
from dreadfield.engine.rules.core.contact import engage
from dreadfield.engine.rules.core.stack import push
from dreadfield.engine.rules.core.units import all_units, gap
from dreadfield.engine.rules.flow.steps import RESUME
from dreadfield.engine.rules.flow.turn import begin_phase, begin_turn
from dreadfield.engine.text.log_reader import play_logged, read_log

PASS, FAIL = [1, 1], [6, 6]
"""The dice of a Leadership test."""
FLIGHT = [1, 1]
"""The dice of the shortest flight, 2"."""
AHEAD, BEHIND, LEFT, RIGHT = 1j, -1j, -1, 1
"""As red sees the table."""


def unit(name, profile, at=None, **keys):
    return {"name": name, "profile": profile, **({"at": at} if at else {}), **keys}


def troops(name, at=None, models=1, profile="plain", **keys):
    """Unarmed troopers that owe nothing to the catalogue: Move 4, Leadership 7, 6 action points, 10 points."""
    return unit(name, profile, at, models=models, **keys)


def leader(name, at=None, traits=(), **keys):
    return troops(name, at, traits=["character", *traits], **keys)


def ground(kind, at, size, **keys):
    return {"kind": kind, "at": at, "size": size, **keys}


class Position:
    """Turn 1 of a scenario, played a phase at a time. Every roll must be scripted, and every one used."""

    def __init__(self, red, blue, first="red", **scenario):
        scenario["profiles"] = {"plain": {}, **scenario.get("profiles", {})}
        self.battle = Battle({"red": red, "blue": blue, **scenario}, seed=0)
        self.state = self.battle.state
        self.state.first = Side.labelled(first)
        self.state.fired[:] = 0
        self.battle.events.clear()

    def __getitem__(self, name):
        """A unit's live record."""
        return self.state.units[self.battle.names.units.index(name)]

    def place(self, name, inches, toward, of):
        """Set a unit down so many inches from another, edge to edge."""
        moved, fixed = self[name], self[of]
        set_down(self.state, moved, fixed.at + toward * (inches + moved.radius + fixed.radius), moved.facing)
        return self

    def lock(self, name, toward, of):
        """Set a unit down in melee with an enemy."""
        self.place(name, 0, toward, of)
        engage(self.state, self[name], self[of])
        return self

    def gap(self, name, other):
        return gap(self[name], self[other])

    @contextmanager
    def _rolling(self, dice):
        script = self.state.script
        script.on, script.count, script.used, script.misfits = True, len(dice), 0, 0
        script.rolls[: len(dice)] = dice
        before = len(self.battle.events)
        yield
        story = "\n".join(f"{event.rule} {event.dice} {event}" for event in self.battle.events[before:])
        assert (script.used, script.misfits) == (len(dice), 0), f"{script.used} of {dice} rolled\n{story}"

    def begin(self, phase, dice=()):
        """Play a phase up to its first question, or its end."""
        state = self.state
        with self._rolling(dice):
            state.depth, state.log.on, state.log.seen, state.log.start = 0, True, 0, 0
            begin_phase(state, Phase.labelled(phase))
            state.frames[0].step, state.frames[0].value = Step.INITIATIVE, 0  # A question to stop at.
            self.battle.events += read_log(state, self.battle.names)
            self.battle.events += play_logged(state, self.battle.names, RESUME)
        return self

    def next_turn(self):
        """Skip to the start of the next turn, without the end of this one."""
        self.state.script.on, self.state.depth = False, 0
        begin_turn(self.state)
        return self

    def end_turn(self, dice=()):
        """Score this turn and roll for the next. From there `answer` plays on through every phase."""
        with self._rolling(dice):
            self.state.depth, self.state.phase = 0, Phase.RALLY
            push(self.state, Step.NEXT_PHASE)
            self.battle.events += play_logged(self.state, self.battle.names, RESUME)
        return self

    def skip_to(self, name):
        """Hold until this unit is asked."""
        while self.asked[1] != name:
            self.answer("hold")
        return self

    def answer(self, verb, target=None, dice=()):
        """Take the legal action with this verb and target. For a cast, the target is the ability."""
        fits = [a for a in self.battle.legal_actions() if (a.verb, a.target or a.ability) == (verb, target)]
        assert fits, f"{verb} {target} is not among {[str(a) for a in self.battle.legal_actions()]}"
        with self._rolling(dice):
            self.battle.apply(fits[0])
        return self

    @property
    def done(self):
        """The phase has run to its end."""
        return self.battle.over or self.state.depth == 1

    @property
    def asked(self):
        """The question and the unit that it is put to."""
        return None if self.done else (self.battle.question, self.battle.legal_actions()[0].unit)

    def offered(self, verb):
        """The targets, or abilities, that a verb may take now."""
        actions = [] if self.done else self.battle.legal_actions()
        return [action.target or action.ability for action in actions if action.verb == verb]

    def tests(self, rule):
        """Who has tested under a rule id, and whether they passed."""
        return [(e.unit, e.passed) for e in self.battle.events if e.rule == rule and e.passed is not None]

    def fired(self, rule):
        return int(self.state.fired[RuleId.labelled(rule)])

    def needed(self, rule):
        """The number that each test under a rule id had to roll."""
        return [e.value for e in self.battle.events if e.rule == rule and e.passed is not None]

    def said(self, kind):
        """The unit and the value of each event of a kind."""
        return [(e.unit, e.value) for e in self.battle.events if e.kind == kind]


def face_off(red=None, blue=None, inches=6, friends=(), foes=(), **scenario):
    """Red at (24, 12) and Blue so many inches ahead of it, each made by `troops` from its keys, first in its roster."""
    table = Position(
        [troops("Red", [24, 12], **red or {}), *friends], [troops("Blue", [24, 31], **blue or {}), *foes], **scenario
    )
    return table.place("Blue", inches, AHEAD, "Red")


def firing_line(gun=None, red=None, blue=None, inches=20, **scenario):
    """Red has a gun of range 24 and damage 1d10 + 3, which fells a trooper on a 7. It needs 60 to hit, or 70 at 12"."""
    weapons = {"gun": {"range": 24, "bonus": 3, **(gun or {})}, **scenario.pop("weapons", {})}
    return face_off({"weapon": "gun", **(red or {})}, blue, inches, weapons=weapons, **scenario)


def lost_combat(red=None, margin=1, blue=None, rules=None, **scenario):
    """Red is in melee with twelve of Blue. Nobody rolls an attack die, and Blue wins by the margin on numbers alone."""
    rules = {"gang_limit": 1, "monster_gang_limit": 1, "outnumber_bonus": margin, **(rules or {})}
    table = face_off(red, {"models": 12, **(blue or {})}, rules=rules, **scenario).lock("Blue", AHEAD, "Red")
    for fighter in all_units(table.state):
        fighter.attacks = 0
    return table
