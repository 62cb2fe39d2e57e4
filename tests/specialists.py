"""Psychics, tanks and their targets for scripted positions, with round numbers in place of the catalogue's."""

from positions import Position, unit

from dreadfield.engine.model.enums import Role, Step

_SKILLS = {"ballistic_skill": 30, "command": 50, "operate": 50, "tech_use": 50, "awareness": 50}


def man(name, at=None, **keys):
    """One unarmed trooper: radius 0.5, Toughness 7, armour 3, Agility 30, Leadership 7 and 6 action points."""
    return unit(name, "trooper", at, **{"models": 1, "weapon": "none", "points": 10, **keys})


def psychic(name="Seer", at=(10, 10), level=2, traits=(), **keys):
    return man(name, at, psi_level=level, traits=["character", *traits], **keys)


def tank(name="Russ", at=(24, 10), **keys):
    """A Leman Russ, of radius 1.75. Ballistic Skill is 30, the driver's Operate 90 and every other skill 50."""
    skills = {role.label: _SKILLS for role in Role} | {"driver": _SKILLS | {"operate": 90}}
    return unit(name, "leman-russ", at, **{"skills": skills, "points": 300, "leadership": 8, **keys})


def piece(kind, at, size=(4, 4), **keys):
    return {"kind": kind, "at": at, "size": size, **keys}


class Table(Position):
    """A position with a bystander in a corner for each side, so that a loss does not end the battle."""

    def __init__(self, red, blue=(), **scenario):
        red, blue = [*red, man("Red reserve", (1, 1))], [*blue, man("Blue reserve", (47, 35))]
        super().__init__(red, blue, **scenario)
        self.next_turn(count=False)

    def next_turn(self, count=True):
        """The bystanders take no orders."""
        if count:
            super().next_turn()
        self["Red reserve"].ordered = self["Blue reserve"].ordered = True
        return self

    def cast(self, ability, target=None, dice=(6, 6)):
        """Begin the psionics phase and use an ability. A target that is the only one is not asked for."""
        self.begin("psionics")
        if target is None:
            return self.answer("cast", ability, dice)
        self.answer("cast", ability)
        verb = next(action.verb for action in self.battle.legal_actions() if action.target == target)
        return self.answer(verb, target, dice)

    def targets(self, ability):
        """What an ability may be aimed at, tried on a copy of the battle."""
        if ability not in self.begin("psionics").offered("cast"):
            return []
        trial = self.battle.copy()
        trial.apply(next(action for action in trial.legal_actions() if action.ability == ability))
        spell = trial.state.spell
        if spell.target >= 0 or spell.site >= 0:
            return [trial.names.units[spell.target] if spell.target >= 0 else trial.names.sites[spell.site]]
        return [action.target for action in trial.legal_actions()]

    @property
    def crewman(self):
        """The crew member who is being asked."""
        frame = self.state.frames[self.state.depth - 1]
        return Role(frame.value).label if frame.step == Step.CREW else None

    def turn_of(self, role):
        """Begin a crew member's phase; those before him do nothing."""
        self.begin("movement" if role == "driver" else "shooting")
        while self.crewman not in (role, None):
            self.answer("hold")
        return self

    def crew(self, role, name="Russ"):
        return self[name].vehicle.crew[Role.labelled(role)]

    def gun(self, role, name="Russ"):
        return self[name].vehicle.guns[Role.labelled(role)]

    def site(self, name):
        return self.state.sites[self.battle.names.sites.index(name)]

    @property
    def verbs(self):
        return set() if self.done else {action.verb for action in self.battle.legal_actions()}

    def needed(self, rule):
        """The target number of each test under a rule id."""
        return [event.value for event in self.battle.events if event.rule == rule and event.passed is not None]

    def said(self, kind):
        return [event for event in self.battle.events if event.kind == kind]
