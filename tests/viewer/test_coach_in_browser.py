"""Lessons, the review and a replay's address, as a reader meets them. These need `chromium` on the PATH."""

import re
from pathlib import Path

import pytest
from browsing import await_question, on_table
from planted import FLAG
from playwright.sync_api import expect
from positions import unit

from dreadfield.engine import Battle
from dreadfield.viewer import Replay
from dreadfield.viewer.coaching import replay_app
from dreadfield.viewer.http_api import play_app

SAMPLE = Path(__file__).parents[1] / "samples" / "replay-1.json"
PHONE = {"width": 390, "height": 720}
LONG = "The Royal Regiment of Foot, {} company"

pytestmark = pytest.mark.usefixtures("state_folder")


def hear_out(page):
    """The coach's remarks, up to its next advice or its last word."""
    remarks = []
    while True:
        page.locator("#skip, #coach").first.wait_for()
        page.keyboard.press("s")
        page.locator("#coach").wait_for()
        if not page.locator("#go-on").count():
            return remarks
        remarks.append(page.locator("#coach p").inner_text())
        page.locator("#go-on").click()


def test_a_lesson_is_found_from_the_game_strayed_from_and_then_learnt_on_a_phone(page, make_app, serve):
    page.set_viewport_size(PHONE)
    page.goto(serve(make_app()))
    prompt = await_question(page)
    page.locator("#learn").click()
    page.locator("#lessons a", has_text="Terror").click()
    assert "the reach of Terror" in hear_out(page)[0]
    while page.locator("#coach .order").count() or page.locator("#prompt").count():
        page.keyboard.press("1")
        hear_out(page)
    expect(page.locator("#coach")).to_contain_text("still to do: lend a squad leadership")

    with page.expect_navigation():
        page.locator("#again").click()
    remarks = hear_out(page)
    while page.locator("#coach .order").count():
        expect(page.locator("#coach .order")).to_be_in_viewport()
        page.locator("#coach .order").click()
        remarks += hear_out(page)
    assert len(remarks) == len(set(remarks)) >= 4
    page.reload()
    assert hear_out(page) == []
    expect(page.locator("#coach")).to_contain_text("Lesson complete")
    expect(page.locator(".goals .done")).to_have_count(3)

    page.locator("#my-game").click()
    assert await_question(page) == prompt
    page.locator("#learn").click()
    expect(page.locator("#lessons .done")).to_have_count(1)


def test_a_replay_keeps_its_step_in_the_address_and_traces_a_chosen_flight(page, tmp_path):
    first, second = LONG.format("first"), LONG.format("second")
    scenario = {
        "turns": 1,
        "mission": {"first": "blue"},
        "red": [unit(first, "trooper", [10, 14], models=5), unit(second, "trooper", [30, 4], models=5)],
        "blue": [unit("Thugs", "trooper", [10, 23], models=5)],
    }
    battle, actions = Battle(scenario, 1), []
    while not battle.over:
        actions.append(max(battle.legal_actions(), key=lambda action: action.verb in ("charge", "flee")).index)
        battle.apply(actions[-1])
    Replay.record(scenario, 1, actions, {"red": "a", "blue": "b"}).export(tmp_path / "game.html")
    page.goto((tmp_path / "game.html").as_uri())
    expect(on_table(page, first)).to_contain_text("first")
    expect(on_table(page, second)).to_contain_text("second")

    page.keyboard.press("ArrowRight")
    expect(page).to_have_url(re.compile("#step=1$"))
    page.locator("#log li", has_text="from Thugs, Broken").click()
    page.reload()
    expect(page.locator(".chain b")).to_have_text(["Thugs", first])
    page.go_back()
    expect(page.locator(".sentence")).to_have_text("Turn 1 began.")
    page.goto((tmp_path / "game.html").as_uri() + "#step=oops")
    expect(page).to_have_url(re.compile("#step=0$"))


def test_a_lost_game_is_reviewed_and_tried_again(page, make_app, serve):
    page.set_viewport_size(PHONE)
    page.goto(serve(make_app(FLAG, opponent="holder")))
    while await_question(page):
        away = page.locator("#orders").get_by_label(re.compile("^Run back(?!-)"))
        (
            away if away.count() and "2 of" in page.locator("#turn").inner_text() else page.locator("#orders .order")
        ).first.click()
    page.get_by_text("Review this game").click()
    assert "Blue won. Blue played better" in page.locator("#headline").inner_text()
    page.locator("#graph .blunder").click()
    page.reload()
    assert "Run back" in page.locator(".tried.as-played").inner_text()
    expect(page.locator(".arrow.as-played")).to_have_count(1)
    for part in ("#table", "#graph", ".tried.as-better", "text=Try again from here"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)

    page.get_by_text("Try again from here").click()
    page.wait_for_url(re.compile("/retry/"))
    assert await_question(page) == "Keepers: give an order"
    page.keyboard.press("1")
    assert await_question(page) is None
    expect(page.locator("#result")).to_contain_text("You won")
    page.locator("#to-review").click()
    assert "Blue won" in page.locator("#headline").inner_text()


def test_a_replay_that_cannot_be_reviewed_says_so_and_still_plays(browser, serve):
    with browser.new_page() as page:
        page.goto(serve(replay_app(Replay.load(SAMPLE), play_app)))
        page.get_by_text("Review this game").click()
        assert "cannot be reviewed: it is from an earlier release" in page.locator("#trouble").inner_text()
        expect(page.locator("#caption")).to_contain_text("won the battle")
        page.keyboard.press("ArrowLeft")
        expect(page.locator("#caption")).to_contain_text("fled off the table")
