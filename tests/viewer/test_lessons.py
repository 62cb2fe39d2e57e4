"""Each lesson is played through: by a pupil who does as told, and by pupils who do not."""

import random
import re
from types import SimpleNamespace

import pytest
from fastapi.testclient import TestClient

from dreadfield.engine import Battle, Event
from dreadfield.viewer.lessons import LESSONS, Lesson, load_lesson
from dreadfield.viewer.lessons.coach import _facts_of, _facts_of_event, coaching, is_complete
from dreadfield.viewer.lessons.lesson import PUPIL
from dreadfield.viewer.side_tables import kept_file

pytestmark = pytest.mark.usefixtures("state_folder")


def taught(lesson, choose):
    """The battle at its end, or once the lesson is learnt, and all the advice given."""
    battle, tutor, heard = Battle(lesson.setting, lesson.seed), lesson.opponent(), []
    while not battle.over and not is_complete(lesson, battle):
        if battle.to_move == PUPIL:
            heard.append(coaching(lesson, battle)["advice"])
            assert heard[-1]["index"] in battle.legal_indices()
        battle.apply(choose(battle, heard[-1]) if battle.to_move == PUPIL else tutor.choose(battle))
    return battle, heard


def texts_of(lesson):
    return [lesson.recap, *(each.says for each in (*lesson.advice, *lesson.moments.values()) if each.says)]


@pytest.mark.parametrize("name", LESSONS)
def test_a_pupil_who_follows_the_advice_meets_every_goal_and_is_never_left_alone(name):
    lesson = load_lesson(name)
    battle, heard = taught(lesson, lambda _, advice: advice["index"])
    assert is_complete(lesson, battle), "the rules have changed the dice: choose another seed"
    assert 5 <= len(heard) <= 20
    assert not any("The choice is yours" in advice["text"] for advice in heard)
    assert len(coaching(lesson, battle)["remarks"]) >= 4


@pytest.mark.parametrize("name", LESSONS)
def test_a_pupil_who_does_anything_else_has_advice_to_the_end_and_no_goal_for_free(name):
    lesson, dice = load_lesson(name), random.Random(1)
    taught(lesson, lambda battle, _: dice.choice(battle.legal_indices()))
    idle, heard = taught(lesson, lambda battle, _: battle.legal_indices()[0])
    assert idle.over
    assert heard
    assert any(goal["event"] is None for goal in coaching(lesson, idle)["goals"])


@pytest.mark.parametrize("name", LESSONS)
def test_no_number_is_written_into_a_lesson_and_every_blank_can_be_filled(name):
    lesson = load_lesson(name)
    event = _facts_of_event(Event("TERROR-3", "test", 1, "A", "B", 7, (3, 4), True, None, ""))
    facts = _facts_of(lesson.begin().battle) | {"event": event, "chance": "50%"}
    for text in texts_of(lesson):
        assert not re.search(r"\d", re.sub(r"\{.*?\}", "", text)), text
        assert len(text.format(**facts)) <= 190, text
    assert lesson.setting.warnings == ()


def test_the_numbers_follow_the_rules():
    written = load_lesson("terror").model_dump()
    written["scenario"]["rules"] = {"terror_range": 7}
    written["scenario"]["red"][1]["leadership"] = 7
    lesson = Lesson.read(written)
    battle, heard = taught(lesson, lambda _, advice: advice["index"])
    assert 'the reach of Terror, 7"' in coaching(lesson, battle)["remarks"][0]["text"]
    assert any("The Porters pass only 58%" in advice["text"] for advice in heard)


def test_a_lesson_leaves_the_pupils_own_game_alone_and_outlives_the_server(make_app):
    def client():
        return TestClient(make_app(), base_url="http://127.0.0.1")

    def progress():
        return {each["name"]: each["progress"] for each in client().get("/api/lessons").json()["lessons"]}

    web = client()
    own = web.get("/api/game").json()
    assert progress() == dict.fromkeys(LESSONS, "new")
    while (told := web.get("/lessons/panic/api/lesson").json())["goals"][-1]["event"] is None:
        web.post("/lessons/panic/api/action", json={"index": told["advice"]["index"]}).raise_for_status()
    assert told["next"] == {"name": "psionics", "title": "Psionics"}
    assert web.get("/api/game").json() == own
    assert progress()["panic"] == "done"
    assert client().get("/lessons/panic/api/lesson").json() == told

    web.post("/api/lessons/panic", json={}).raise_for_status()
    assert not web.get("/lessons/panic/api/lesson").json()["begun"]
    web.post("/lessons/panic/api/game", json={"scenario": "raid"}).raise_for_status()
    assert web.get("/lessons/panic/api/lesson").status_code == 409
    assert not client().get("/lessons/panic/api/lesson").json()["begun"]
    kept_file("lesson-panic").write_text("[")
    assert progress()["panic"] == "new"
    assert "did you mean" in web.get("/lessons/teror/").json()["error"].lower()


def test_play_opens_at_a_lesson_and_names_them_all(run, monkeypatch):
    opened = SimpleNamespace()
    monkeypatch.setattr("dreadfield.viewer.server.serve", lambda *given: setattr(opened, "at", given[-1]))
    assert run("play --lesson tank --opponent holder --port 0")[0] == 0
    assert opened.at == "lessons/tank/"
    code, _, error = run("play --lesson chess")
    assert code == 2
    assert all(name in error and name in run("play --help")[1] for name in LESSONS)
