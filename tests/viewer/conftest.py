import threading
from contextlib import ExitStack, contextmanager

import pytest
import uvicorn
from browsing import program
from playwright.sync_api import sync_playwright

from dreadfield.agents import load_player
from dreadfield.engine import Battle
from dreadfield.viewer.game import Game
from dreadfield.viewer.http_api import play_app
from dreadfield.viewer.server import listen


@pytest.fixture
def make_app(tmp_path):
    """As `dreadfield play` does: a second call resumes the first call's game."""

    def make(scenario="terror-charge", seed=1, side="red", opponent="tactician", file="game.json"):
        game, _ = Game.open(tmp_path / file, Battle(scenario, seed), side, load_player(opponent, seed=seed))
        return play_app(game, tmp_path / file, adviser="tactician")

    return make


@pytest.fixture
def serve():
    """Serve an app on a free port for the length of the test, and return its address."""

    @contextmanager
    def serving(app):
        server = uvicorn.Server(uvicorn.Config(app, log_level="warning"))
        with listen(0) as listener:
            thread = threading.Thread(target=server.run, args=[[listener]])
            thread.start()
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
            server.should_exit = True
            thread.join()

    with ExitStack() as servers:
        yield lambda app: servers.enter_context(serving(app))


@pytest.fixture
def state_folder(monkeypatch, tmp_path):
    """In place of the user's own, where lessons and second tries are kept."""
    monkeypatch.setattr("platformdirs.user_state_path", lambda _: tmp_path / "state")
    return tmp_path / "state"


@pytest.fixture
def play_at(serve, tmp_path):
    """The address of a game in which `tactician` has played red up to the first question that suits."""

    def start(scenario, suits):
        battle, player, opening = Battle(scenario, 1), load_player("tactician", seed=1), []
        while not (battle.to_move == "red" and suits(battle)):
            opening.append(player.choose(battle).index)
            battle.apply(opening[-1], log=False)
        return serve(play_app(Game.begin(Battle(scenario, 1), "red", player, opening), tmp_path / "game.json"))

    return start


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"))


@pytest.fixture
def open_page(browser):
    """No page may meet an error, but for a late order's refusal, nor ask anything of another computer."""
    pages, faults = [], []

    def new_page(**device):
        pages.append(page := browser.new_page(reduced_motion="reduce", **device))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda said: said.type == "error" and "409" not in said.text and faults.append(said.text))
        page.on("request", lambda sent: sent.url.startswith(("http://127.0.0.1:", "file:")) or faults.append(sent.url))
        return page

    yield new_page
    for page in pages:
        assert page.locator("img").count() == 0
        page.close()
    assert faults == []


@pytest.fixture
def page(open_page):
    return open_page()
