"""What the page says before a choice, and the slips that it guards against. These need `chromium` on the PATH."""

import re
from pathlib import Path

from browsing import await_question, on_table
from playwright.sync_api import expect
from positions import unit

from dreadfield.engine import Battle

STARTER = Path(__file__).parents[2] / "cli" / "starter" / "scenario.toml"
TANK = {
    "mission": {"first": "red"},
    "red": [unit("Tank", "leman-russ", [20, 8])],
    "blue": [unit("Foe", "trooper", [20, 30], models=5)],
}


def order(page, label):
    return page.locator("#orders .order", has=page.get_by_text(label, exact=True))


def test_a_battle_is_briefed_and_its_result_explained(page, make_app, serve):
    scenario = {
        "description": "A lone scout meets a horror.",
        "head_start": 500,
        "rules": {"terror_range": 40},
        "red": [unit("Scout", "trooper", [10, 1], models=1, leadership=1)],
        "blue": [unit("Horror", "horror", [10, 30])],
    }
    page.goto(serve(make_app(scenario)))
    for words in ("A lone scout", "loses at once", "red begins with 500 points", "terror range: 40", "reach of Terror"):
        expect(page.locator("#briefing")).to_contain_text(words)
    page.get_by_role("button", name="Begin").click()
    while await_question(page):
        page.keyboard.press("1")
    expect(page.locator("#result")).to_contain_text("You lost: red 500")
    expect(page.locator("#why")).to_contain_text("Red was wiped out")
    expect(page.locator("#tally dt")).to_have_text(["Kills", "Flights", "Objectives", "Prizes", "Head start"])
    expect(page.locator("[data-source=flights] .blue")).to_have_text(page.locator("#blue-score").inner_text())
    page.keyboard.press("?")
    expect(page.locator("#helping")).to_contain_text("red begins with 500 points")


def test_a_tank_has_a_crew_panel_and_forgives_slips(page, make_app, serve):
    page.goto(address := serve(make_app(TANK, opponent=lambda battle: battle.legal_actions()[0])))
    first = await_question(page)
    expect(page.locator(".crew .acting")).to_contain_text("Driver●●")
    expect(page.locator("#orders .shell")).to_contain_text("high-explosive loaded")
    expect(page.locator("#missing")).to_contain_text("Ram It needs a clear, straight run-up")
    expect(page.locator(".arc")).to_have_count(3)

    order(page, "Drive").click()
    assert await_question(page) == "Tank: choose a course"
    page.mouse.down(click_count=2)  # The second half of a double click, on whatever is there now.
    page.mouse.up(click_count=2)
    page.locator(".pad .order").nth(4).focus()
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".pad .order").nth(3)).to_be_focused()
    expect(page.locator("#planned")).to_contain_text("Steer left")
    page.reload()
    assert await_question(page) == "Tank: choose a course"
    page.keyboard.press("Escape")
    expect(page.locator("#prompt")).to_have_text(first)
    expect(page.locator("#log")).not_to_contain_text("moved off")

    hold = page.request.get(f"{address}/api/game").json()["orders"][0]
    page.request.post(f"{address}/api/action", data={"index": hold["index"]})
    order(page, "Drive").click()
    expect(page.locator("#trouble")).to_contain_text("Your order was not given")
    expect(page.locator(".crew .acting")).to_contain_text("Commander")


def test_a_state_shows_on_the_table_and_its_numbers_on_the_card(page, play_at):
    page.goto(play_at("psychic-duel", lambda battle: "blessed" in battle.unit("Werewolf").traits))
    await_question(page)
    expect(on_table(page, "Werewolf")).to_contain_text("Blessed")
    on_table(page, "Werewolf").focus()
    page.keyboard.press("Enter")
    skill = page.locator("#card dl div", has_text="Ballistic Skill").first
    assert int(skill.locator(".better").inner_text()) == int(skill.locator("s").inner_text()) + 10
    page.keyboard.press("Escape")
    expect(page.locator("#card")).to_be_hidden()


def test_the_cards_of_a_users_factions_tell_all_that_their_files_do(page, play_at):
    page.goto(play_at(STARTER, lambda battle: True))
    await_question(page)
    cards, kinds = "", set()
    for _ in (units := Battle(STARTER, 1).units):
        page.keyboard.press("c")
        cards += (card := page.locator("#card").inner_text())
        each = next(each for each in units if re.match(rf"×\s{each.name}( [×♥]\d+)?\n", card))
        facts = {
            "member": [member["name"] for member in each.members],
            "option": each.options,
            "ward": [f"Ward {each.ward}+"] * bool(each.ward),
            "rule": each.house_rules.values(),
        }
        assert [words for told in facts.values() for words in told if words.lower() not in card.lower()] == []
        kinds |= {kind for kind, told in facts.items() if told}
    assert kinds == facts.keys()
    for words in ("Regenerates At the start of each turn, on a 4+", 'Howl An enemy within 18"', "Attack, Healing"):
        assert words in cards
