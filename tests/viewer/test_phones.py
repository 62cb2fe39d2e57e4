"""The page at 390 x 720 and sideways, by touch. These need `chromium` and `firefox-esr` on the PATH."""

from pathlib import Path

import pytest
from browsing import await_question, on_table, program
from firefox import firefox
from playwright.sync_api import expect

AUDIT = Path(__file__).with_name("audit.js").read_text("utf-8")
UPRIGHT, SIDEWAYS = {"width": 390, "height": 720}, {"width": 720, "height": 390}
NEXT_FRAME = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


def second_turn(question):
    return lambda battle: battle.turn >= 2 and battle.question == question


@pytest.fixture
def phone(open_page):
    return open_page(viewport=UPRIGHT, has_touch=True, is_mobile=True)


@pytest.mark.parametrize(
    ("scenario", "question", "whole_story"),
    [("factions", "order", False), ("tank-duel", "crew", False), ("psychic-duel", "cast", True)],
)
def test_the_table_the_question_and_the_orders_are_in_view_and_legible(phone, play_at, scenario, question, whole_story):
    phone.goto(play_at(scenario, second_turn(question)))
    await_question(phone)
    for size in (UPRIGHT, SIDEWAYS):
        phone.set_viewport_size(size)
        phone.evaluate(NEXT_FRAME)
        assert phone.evaluate(AUDIT, whole_story) == []
    phone.evaluate("byId('stage').style.minHeight = '600px'")
    assert "the page scrolls" in phone.evaluate(AUDIT, False)


def test_a_finger_opens_a_card_zooms_and_sees_a_move_before_making_it(phone, play_at):
    phone.goto(play_at("raid", second_turn("order")))
    prompt = await_question(phone)
    on_table(phone, "Militia").locator(".body").tap()
    expect(phone.locator("#card h3").first).to_contain_text("Militia")
    expect(phone.locator("#popup")).to_contain_text("Move toward Militia")
    phone.locator("#card .close").tap()

    label, body = (on_table(phone, prompt.split(":")[0]).locator(part) for part in (".name", ".body"))
    before, fingers = (label.bounding_box(), body.bounding_box()), phone.context.new_cdp_session(phone)
    x, y = before[1]["x"], before[1]["y"]
    for kind, apart in (("touchStart", 20), ("touchMove", 30), ("touchMove", 40), ("touchEnd", 0)):
        points = [{"id": n, "x": x + way * apart, "y": y} for n, way in enumerate((-1, 1)) if apart]
        fingers.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    phone.evaluate(NEXT_FRAME)
    assert body.bounding_box()["width"] == pytest.approx(2 * before[1]["width"], rel=0.1)
    assert label.bounding_box()["width"] == pytest.approx(before[0]["width"], rel=0.1)
    expect(phone.locator("#card")).to_be_hidden()

    moves = phone.locator("#log li", has_text=f"{prompt.split(':')[0]} moved.")
    made = moves.count()
    phone.locator(".spot.move", has_text="Move ahead-left").tap()
    expect(phone.locator("#planned")).to_contain_text("Moves 4")
    assert (phone.locator("#prompt").inner_text(), moves.count()) == (prompt, made)
    phone.locator("#confirm").tap()
    expect(moves).to_have_count(made + 1)
    phone.locator("#show-log").tap()
    expect(phone.locator("#log .now")).to_be_in_viewport()


def test_so_it_is_in_firefox(play_at, tmp_path):
    with firefox(program("firefox-esr"), tmp_path) as tab:
        tab.resize(**UPRIGHT)
        tab.goto(play_at("raid", lambda battle: battle.question == "order"))
        assert "What wins" in tab.find("#briefing")["text"]
        tab.tap("#skip")
        tab.evaluate("playback.jump(Infinity)")
        prompt = tab.find("#prompt")["text"]
        for size in (SIDEWAYS, UPRIGHT):
            tab.resize(**size)
            assert tab.evaluate(f"({AUDIT})(false)") == []
        tab.tap('[data-name="Militia"] .footprint')
        assert "Leadership" in tab.find("#card")["text"]
        tab.tap("#card .close")
        tab.tap(".spot.move")
        assert "Moves" in tab.find("#planned")["text"]
        tab.tap("#confirm")
        tab.find("#skip")
        assert f"{prompt.split(':')[0]} moved." in tab.find("body")["text"]
