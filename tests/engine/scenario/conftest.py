import pytest

from dreadfield.engine import load_scenario


@pytest.fixture
def load(tmp_path):
    """Writes a scenario and its other files, given as `orks_toml=...`, and loads it."""

    def load(scenario, **files):
        for name, text in {"mine_toml": scenario, **files}.items():
            path = tmp_path / ".".join(name.replace("__", "/").rsplit("_", 1))
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(text.encode() if isinstance(text, str) else text)
        return load_scenario(tmp_path / "mine.toml")

    return load
