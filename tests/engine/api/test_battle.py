import copy
import dataclasses
import pickle
import random

import pytest

from dreadfield.engine import Battle, IllegalActionError, InputError
from dreadfield.engine.saves import state_to_data


def played(battle, moves, **how):
    choose = random.Random(0).choice
    for _ in range(moves):
        if not battle.over:
            battle.apply(choose(battle.legal_indices()), **how)
    return battle


def unpickled(thing):
    return pickle.loads(pickle.dumps(thing))


def position(battle):
    return state_to_data(battle.scenario, battle.state)


@pytest.mark.parametrize("twin_of", [copy.copy, copy.deepcopy, unpickled])
@pytest.mark.parametrize("moves", [0, 5, 1000])
def test_a_copied_or_pickled_battle_plays_on_alike_and_alone(twin_of, moves):
    battle = played(Battle("terror-charge", seed=1), moves)
    twin, before = twin_of(battle), position(battle)
    played(twin, 1000)
    assert position(battle) == before
    assert (played(battle, 1000).events, position(battle)) == (twin.events, position(twin))


def test_a_unit_pickled_with_its_battle_follows_that_battle():
    battle = Battle("terror-charge", seed=1)
    twin, unit = pickle.loads(pickle.dumps((battle, battle.units[0])))
    assert repr(unit) == repr(battle.units[0])
    played(twin, 1000)
    assert repr(unit) == repr(twin.units[0]) != repr(battle.units[0])


@pytest.mark.parametrize("scenario", ["raid", "combined-arms"])
def test_moves_by_index_and_without_a_log_are_the_same_moves(scenario):
    worded, silent, choose = Battle(scenario, seed=2), Battle(scenario, seed=2), random.Random(2).choice
    opening = list(silent.events)
    while not worded.over:
        assert silent.legal_indices() == [action.index for action in worded.legal_actions()]
        worded.apply(action := choose(worded.legal_actions()))
        assert silent.apply(action.index, log=False) == []
    assert (position(silent), silent.events, silent.legal_indices()) == (position(worded), opening, [])


@pytest.mark.parametrize("log", [True, False])
def test_a_wrong_action_changes_nothing(log):
    battle = Battle("terror-charge", seed=1)
    while battle.question != "order":
        battle.apply(battle.legal_indices()[0])
    anothers = battle.action(0)
    battle.apply(anothers)
    before = position(battle)
    assert 0 in battle.legal_indices()
    for illegal in (anothers, -1, 1, 10**30):
        with pytest.raises(IllegalActionError, match="not legal now"):
            battle.apply(illegal, log=log)
    for malformed in ("hold", 0.0, None):
        with pytest.raises(InputError, match="one of legal_actions"):
            battle.apply(malformed, log=log)
    assert position(battle) == before


@pytest.mark.parametrize("look", [repr, hash, str, unpickled, dataclasses.asdict, copy.copy])
def test_an_event_reads_the_same_however_long_after_it_is_first_looked_at(look):
    prompt, late, seen = Battle("skirmish", seed=4), played(Battle("skirmish", seed=4), 1000), []
    choose = random.Random(0).choice
    happened = list(prompt.events)
    while True:
        seen += [look(dataclasses.replace(event)) for event in happened]
        if prompt.over:
            break
        happened = prompt.apply(choose(prompt.legal_actions()))
    played(Battle("raid", seed=1), 20)
    assert [look(event) for event in late.events] == seen


def test_an_event_cannot_be_changed_and_has_no_other_fields():
    event = Battle(seed=1).events[0]
    with pytest.raises(dataclasses.FrozenInstanceError):
        event.turn = 9
    assert (hasattr(event, "colour"), event.turn) == (False, 1)
