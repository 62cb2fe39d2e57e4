"""Make the README's moving picture from the replay page. It needs `chromium` on the PATH."""

import io
import shutil
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from dreadfield.agents import load_player
from dreadfield.engine import Battle
from dreadfield.viewer import Replay

SCENARIO, SEED, PLAYER = "skirmish", 12, "tactician"
FRAMES, MILLISECONDS = 64, 500

battle, player, actions = Battle(SCENARIO, SEED), load_player(PLAYER, seed=SEED), []
while not battle.over:
    actions.append(player.choose(battle).index)
    battle.apply(actions[-1])

frames = []
with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
    Replay.record(SCENARIO, SEED, actions, {"red": PLAYER, "blue": PLAYER}).export(file := Path(folder, "battle.html"))
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 1200, "height": 760}, reduced_motion="reduce")
    page.goto(file.as_uri())
    page.uncheck("#close-ups")
    last = int(page.get_attribute("#scrubber", "max") or 0)
    for frame in range(FRAMES):
        page.fill("#scrubber", str(round(last * frame / (FRAMES - 1))))
        frames.append(Image.open(io.BytesIO(page.locator("#table").screenshot())).convert("RGB"))

# One palette and no dithering, so that the file need hold only what changes between frames.
palette = frames[FRAMES // 2].quantize(127, Image.Quantize.FASTOCTREE)
first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
first.save(
    Path(__file__).parent / "images" / "battle.gif", save_all=True, append_images=rest, duration=MILLISECONDS, loop=0
)
