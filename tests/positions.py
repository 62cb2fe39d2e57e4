"""Small positions with scripted dice, for the rule tests. They work compiled and with NUMBA_DISABLE_JIT=1."""

from contextlib import contextmanager

from dreadfield.engine import Battle
from dreadfield.engine.events import play_logged, read_log
from dreadfield.engine.rule_ids import RuleId
from dreadfield.engine.rules.steps import RESUME
from dreadfield.engine.rules.turn import begin_phase, begin_turn
from dreadfield.engine.terms import Phase, Side, Step


def unit(name, profile, at=None, **keys):
    return {"name": name, "profile": profile, **({"at": at} if at else {}), **keys}


class Position:
    """Turn 1 of a scenario, played a phase at a time. Every roll must be scripted, and every one used."""

    def __init__(self, red, blue, first="red", **scenario):
        self.battle = Battle({"red": red, "blue": blue, **scenario}, seed=0)
        self.state = self.battle.state
        self.state.first = Side.labelled(first)
        self.state.fired[:] = 0
        self.battle.events.clear()

    def __getitem__(self, name):
        """A unit's live record."""
        return self.state.units[self.battle.names.units.index(name)]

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
