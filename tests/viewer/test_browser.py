"""These need `chromium` on the PATH."""

from pathlib import Path

from browsing import await_question, on_table
from playwright.sync_api import expect
from positions import unit
from typer.testing import CliRunner

from dreadfield.agents import load_player
from dreadfield.cli.main import app as command
from dreadfield.engine import Battle
from dreadfield.viewer.game import Game
from dreadfield.viewer.http_api import play_app
from dreadfield.viewer.replay import Moment, Replay

SAMPLE = Path(__file__).parents[1] / "samples" / "replay-1.json"
MARKUP = "</script><img src=x onerror=alert(1)>$x"
SHORT = {
    "name": MARKUP,
    "turns": 2,
    "table": [24, 20],
    "red": [unit("Squad", "trooper", [8, 3], models=4), unit(MARKUP, "robot", [17, 5])],
    "blue": [unit("Horror", "horror", [12, 17])],
    "objectives": [{"at": [12, 10]}],
}


def test_the_page_says_why_a_players_code_failed(browser, serve, tmp_path):
    def fickle(battle):
        return 1 / 0 if failing else battle.legal_actions()[0]

    failing, player = False, load_player(fickle)
    with browser.new_page(reduced_motion="reduce") as page:
        page.goto(serve(play_app(Game.begin(Battle(SHORT, 1), "red", player), tmp_path / "game.json", player)))
        await_question(page)
        failing = True
        page.keyboard.press("h")
        expect(page.locator("#advice")).to_contain_text("fickle raised ZeroDivisionError")
        while await_question(page) and not page.locator("#trouble").count():
            page.locator("#orders .order").first.click()
        expect(page.locator("#trouble")).to_contain_text("fickle raised ZeroDivisionError")


def test_a_whole_game_is_played_by_clicking(page, make_app, serve, tmp_path):
    page.goto(serve(make_app(SHORT, opponent=lambda battle: battle.legal_actions()[0])))
    while await_question(page) != "Squad: give an order":
        page.locator("#orders .order").first.click()
    expect(page.locator("#scenario")).to_have_text(MARKUP)
    expect(page.locator(".range.terror")).to_have_count(1)
    page.locator(".spot.move", has_text="Move ahead-left").click()
    prompt = await_question(page)
    expect(page.locator("#log")).to_contain_text("Squad moved.")

    page.reload()
    assert await_question(page) == prompt == f"{MARKUP}: give an order"
    page.keyboard.press("1")

    assert await_question(page) == "Squad: choose a target"
    on_table(page, "Horror").locator(".body").click()
    expect(page.locator("#popup")).to_contain_text("% to hit")
    page.locator("#popup .order").click()

    while await_question(page):
        page.locator("#hint").click()
        expect(page.locator("#advice")).to_contain_text("chance of winning")
        page.locator(".hinted").click()
    expect(page.locator("#log")).to_contain_text("Squad fired at Horror")
    with page.expect_download() as download:
        page.get_by_text("Save it as a web page").click()
    download.value.save_as(tmp_path / "game.html")

    page.locator("#new-game").click()
    page.locator("[name=scenario]").select_option("tank-duel")
    page.locator("[name=side]").select_option("blue")
    page.locator("#start").click()
    expect(page.locator("#blue-player")).to_have_text("Blue: you")
    expect(page.locator(".turret")).to_have_count(2)

    page.goto((tmp_path / "game.html").as_uri())
    page.keyboard.press("End")
    expect(page.locator("#scenario")).to_have_text(MARKUP)
    expect(page.locator("#caption")).to_contain_text("battle")


def test_an_exported_replay_traces_a_panic_cascade_forward_and_back(page, tmp_path):
    assert CliRunner().invoke(command, ["replay", str(SAMPLE), "--out", str(tmp_path / "game.html")]).exit_code == 0
    page.goto((tmp_path / "game.html").as_uri())
    page.locator("#log li", has_text="failed a Panic test at fleeing friends").first.click()
    expect(page.locator("#caption")).to_contain_text("Panic spreads")
    *_, source, victim = page.locator(".chain b").all_inner_texts()
    expect(on_table(page, source)).to_contain_text("BROKEN")
    expect(page.locator(".arrow.panic")).not_to_have_count(0)
    before = page.locator("#table").inner_html()

    expect(on_table(page, victim)).not_to_contain_text("BROKEN")
    page.locator("#forward").click()
    expect(on_table(page, victim)).to_contain_text("BROKEN")
    page.keyboard.press("ArrowLeft")
    assert page.locator("#table").inner_html() == before


def test_a_replay_saved_for_a_moment_opens_there_and_leads_back(page, tmp_path):
    replay = Replay.load(SAMPLE)
    events = [event for step in replay.document["steps"] for event in step.get("events", [])]
    number, event = next((n, each) for n, each in enumerate(events) if each["kind"] == "test")
    (tmp_path / "game.html").write_text(replay.html(Moment(number, event["unit"], MARKUP, "report.html")), "utf-8")
    (tmp_path / "report.html").write_text("<title>Report</title>")
    page.goto((tmp_path / "game.html").as_uri())
    expect(page.locator("#moment")).to_contain_text(MARKUP)
    expect(page.locator(".marked")).to_have_count(1)
    page.keyboard.press("Home")
    page.get_by_text("Show the moment").click()
    expect(page.locator(".sentence")).to_have_text(event["text"])
    page.get_by_text("Back to the report").click()
    expect(page).to_have_title("Report")
