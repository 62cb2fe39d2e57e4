import numpy as np
import pytest
from positions import Position, unit

from dreadfield.agents import BUILT_IN_PLAYERS, Bot, load_player
from dreadfield.agents.search import Search
from dreadfield.engine import Battle, IllegalActionError, InputError, load_scenario
from dreadfield.envs.games import OPTIONS, Doctrine
from dreadfield.evaluation.matches import match
from dreadfield.evaluation.running.arena import FREE, battle_seeds, play_pairs
from dreadfield.evaluation.study.risks import RISKS


def tactician_says(table):
    action = load_player("tactician", 0).choose(table.battle)
    return action.verb, action.target or action.ability


@pytest.mark.parametrize("name", BUILT_IN_PLAYERS)
def test_every_player_finishes_a_battle_and_leaves_it_alone_while_choosing(name):
    battle, player = Battle("terror-charge", seed=3), load_player(name, seed=1, think=0.01)
    while not battle.over:
        before = battle.state.tobytes()
        action = player.choose(battle)
        assert 0 <= player.win_chance(battle) <= 1
        assert battle.state.tobytes() == before
        battle.apply(action)
    with pytest.raises(InputError, match="over"):
        player.choose(battle)


@pytest.mark.parametrize(("other", "least"), [("random", 0.9), ("holder", 0.65), ("rusher", 0.65)])
def test_tactician_beats_the_other_bots(other, least):
    assert match(load_scenario("mirror"), load_player("tactician"), load_player(other), 200, seed=5).low > least


def test_tactician_wins_more_with_psionics_than_without():
    forbidden = Doctrine(never=(*RISKS["psionics"].options, "block"))
    bot = load_player("tactician")
    assert match(load_scenario("psychic-duel"), bot, bot, 600, 5, (FREE, forbidden)).low > 0.5


def test_a_doctrine_binds_its_own_seat_only():
    bot, seeds = load_player("random"), battle_seeds(0, 20)
    games = next(play_pairs(load_scenario("mirror"), bot, bot, seeds, (Doctrine(never=("run",)), FREE)))
    runs = np.array([[game.seats[game.seat ^ rival].taken[OPTIONS.index("run")] for rival in (0, 1)] for game in games])
    assert runs[:, 0].sum() == 0 < runs[:, 1].sum()


@pytest.mark.parametrize(("leadership", "charges"), [(12, True), (3, False)])
def test_tactician_charges_a_terror_only_with_the_nerve_for_it(leadership, charges):
    mob = unit("Mob", "berserker", [20, 10], models=12, leadership=leadership, without=["frenzy"], points=10)
    table = Position([mob], [unit("Horror", "horror", [20, 22], wounds=1, weapon_skill=2, move=0, points=120)])
    assert (tactician_says(table.begin("movement")) == ("charge", "Horror")) == charges


@pytest.mark.parametrize(("foe", "shell"), [("leman-russ", "load-ap"), ("trooper", "load-he")])
def test_tactician_loads_the_shell_that_suits_the_enemy(foe, shell):
    tank = unit("Tank", "leman-russ", [20, 4], shell="none", hull_weapon="none", crew=["gunner", "loader"])
    table = Position([tank], [unit("Foe", foe, [20, 32])]).begin("shooting").answer("hold")
    assert tactician_says(table)[0] == shell


def test_tactician_jinxes_a_robot():
    table = Position([unit("Seer", "psychic", [20, 10], points=30)], [unit("Robot", "robot", [20, 26], points=80)])
    assert tactician_says(table.begin("psionics")) == ("cast", "jinx")


def test_search_does_not_peek_at_the_dice():
    battle = Battle("skirmish", seed=4)
    for _ in range(12):
        twin = battle.redrawn(battle.to_move, seed=99)
        action = Search(20, seed=1).choose(battle)
        assert Search(20, seed=1).choose(twin) == action
        battle.apply(action)


def test_a_function_is_a_player_that_is_shown_no_secrets():
    battle = Battle("raid", seed=2)
    while battle.to_move != "red":
        battle.apply(battle.legal_actions()[0])
    shown = []
    player = load_player(lambda seen: shown.append(seen) or seen.legal_actions()[-1], seed=0)
    assert player.choose(battle) == battle.legal_actions()[-1]
    assert battle.unit("Snipers").hidden
    assert shown[0].unit("Snipers").at != battle.unit("Snipers").at


@pytest.mark.parametrize("answer", [9999, None, "hold"])
def test_a_wrong_answer_from_a_users_bot_is_refused(answer):
    with pytest.raises(IllegalActionError):
        match(load_scenario("terror-charge"), load_player(lambda _: answer), load_player("random"), 2, 0)


def test_a_player_is_imported_by_module_and_attribute(tmp_path, monkeypatch):
    (tmp_path / "timid.py").write_text("class Bot:\n    def choose(self, battle): return battle.legal_actions()[0]\n")
    monkeypatch.syspath_prepend(tmp_path)
    battle = Battle("skirmish", seed=0)
    assert load_player("timid:Bot").choose(battle) == battle.legal_actions()[0]


@pytest.mark.parametrize(
    ("name", "cause"),
    [("tactican", "did you mean 'tactician'"), ("no_such:bot", "No module"), ("math:pi", "not a player")],
)
def test_a_wrong_name_says_why(name, cause):
    with pytest.raises(InputError, match=cause):
        load_player(name)


def test_a_wrong_weight_says_why():
    with pytest.raises(InputError, match="did you mean 'cascade'"):
        Bot("tactician", weights={"cascad": 1})
