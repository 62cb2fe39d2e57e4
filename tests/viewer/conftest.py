import os
import shutil
import threading
from contextlib import ExitStack, contextmanager

import pytest
import uvicorn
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


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("install Chromium, as `chromium` on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    page, faults = browser.new_page(reduced_motion="reduce"), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("request", lambda sent: sent.url.startswith(("http://127.0.0.1:", "file:")) or faults.append(sent.url))
    yield page
    assert page.locator("img").count() == 0
    page.close()
    assert faults == []
