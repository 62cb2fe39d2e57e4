"""For tests in the browser."""

import json
import os
import shutil

import pytest


def program(name):
    """CI must have it. Elsewhere the test is skipped without it."""
    return shutil.which(name) or (pytest.fail if os.environ.get("CI") else pytest.skip)(f"put `{name}` on the PATH")


def await_question(page):
    """Skip the playback. Returns the prompt, or None once the battle is over."""
    page.locator("#skip, #prompt, #result").wait_for()
    page.keyboard.press("s")
    page.locator("#prompt, #result").wait_for()
    return page.locator("#prompt").inner_text() if page.locator("#prompt").count() else None


def on_table(page, name):
    return page.locator(f"#table [data-name={json.dumps(name)}]")
