"""Everything that decides a training run."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from dreadfield.agents.loading import BUILT_IN_PLAYERS
from dreadfield.agents.neural.network import Shape
from dreadfield.engine.inputs.errors import InputError
from dreadfield.engine.inputs.files import MEGABYTE, read_document
from dreadfield.engine.inputs.validation import Table, one_of

Share = Annotated[float, Field(ge=0, le=1)]
Weight = Annotated[float, Field(gt=0, le=1000)]
Width = Annotated[int, Field(ge=2, le=2048)]


def _player_or_folder(given: Any) -> Any:
    """Never `module:attribute`: a checkpoint holds its settings, and opening one must run no code."""
    is_path = isinstance(given, str) and ("/" in given or "\\" in given)
    return given if is_path else one_of(*BUILT_IN_PLAYERS).func(given)  # type: ignore[call-arg]


class Settings(Table):
    """A run lasts `steps` if that is given, and otherwise `minutes`. Shares of a run are shares of that length."""

    scenario: str | dict[str, Any] = "skirmish"
    other_scenarios: dict[str, Weight] = {}
    """More to train on, against `tactician`, each with its weight beside 1 for `scenario`."""
    seed: Annotated[int, Field(ge=0, le=2**62)] = 0
    minutes: Annotated[float, Field(gt=0, le=100_000)] = 5
    steps: Annotated[int, Field(ge=1)] | None = None
    start_from: str | None = None
    """A saved agent, or "champion"."""
    gate_games: Annotated[int, Field(ge=0, le=10_000_000)] = 2000
    """The most games in which the result may prove itself better than `start_from`. With 0 it need not."""
    then: dict[str, Any] | None = None
    """A further run, from this one's agent and in its folder, as changes to these settings."""
    device: str = "auto"
    workers: Annotated[int, Field(ge=1, le=1024)] = 1
    threads: Annotated[int, Field(ge=1, le=256)] = 2
    checkpoint_seconds: Annotated[float, Field(ge=0)] = 60

    opponents: Annotated[dict[Annotated[str, BeforeValidator(_player_or_folder)], Weight], Field(min_length=1)] = {
        "tactician": 30,
        "holder": 1,
        "rusher": 1,
    }
    imitation: Share | None = None
    """The share of the run spent only on copying `tactician`: 0.15 from nothing, and 0 from a saved agent."""
    guidance: Annotated[float, Field(ge=0, le=100)] = 0.05
    """The weight, once imitation gives way to PPO, of the pull toward `tactician`'s judgement."""
    guidance_until: Share = 0.15
    self_play_from: Share = 0.75
    self_play: Annotated[float, Field(ge=0, lt=1)] = 0.15
    """The share of the games of `scenario` that are then against past selves."""
    pool: Annotated[int, Field(ge=1, le=64)] = 8

    games: Annotated[int, Field(ge=1, le=8192)] = 256
    rollout: Annotated[int, Field(ge=2, le=1024)] = 32
    """Steps of each game between updates."""
    minibatches: Annotated[int, Field(ge=1, le=1024)] = 8
    epochs: Annotated[int, Field(ge=1, le=100)] = 1
    update_share: Annotated[float, Field(ge=0.01, le=1)] = 0.3
    """Of PPO's steps, those that are learnt from. They are drawn by how much they would teach."""
    optimizer: Literal["soap", "adam"] = "soap"
    imitation_learning_rate: Annotated[float, Field(gt=0, le=1)] = 3e-3
    learning_rate: Annotated[float, Field(gt=0, le=1)] = 1e-3
    gamma: Share = 1.0
    gae_lambda: Share = 0.8
    policy_lambda: Share | None = None
    """Another `gae_lambda` for the advantages, if the value's targets are to look farther than they."""
    clip_range: Share = 0.2
    entropy: Share = 0.001
    value_weight: Annotated[float, Field(ge=0, le=100)] = 1.0
    forecast: Annotated[float, Field(ge=0, le=100)] = 0.3
    """The weight of its error in foretelling how the lead and the armies' worth will change."""
    margin: Share = 0.005
    """The reward for each point of lead, beside 1 for a win: it says more about each move than the result does."""

    unit_width: Width = 48
    place_width: Width = 16
    prospect_width: Width = 32
    trunk_width: Width = 128
    blind: bool = False

    @model_validator(mode="after")
    def _check_batches(self) -> Self:
        if self.games * self.rollout < 2 * self.minibatches:
            raise ValueError("minibatches: each needs at least two steps; lower it, or raise games or rollout")
        if self.then is not None:
            self.following()
        return self

    @property
    def imitation_share(self) -> float:
        return self.imitation if self.imitation is not None else 0.0 if self.start_from else 0.15

    @property
    def threads_each(self) -> int:
        """The workers share the `threads`."""
        return max(1, self.threads // self.workers)

    @property
    def shape(self) -> Shape:
        return Shape(self.unit_width, self.place_width, self.prospect_width, self.trunk_width, self.blind)

    @classmethod
    def load(cls, path: Path) -> Self:
        document = read_document(path, MEGABYTE, "TOML")
        try:
            return cls.read(document)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None

    def following(self) -> Self:
        """The settings of `then`. It has no imitation unless it asks for some."""
        then = self.then or {}
        fresh = {"then": None, "imitation": 0} | ({"steps": None} if "minutes" in then else {})
        return self.read(self.model_dump() | fresh | then, "then")

    def changed(self, **changes: Any) -> Self:
        return self.read(self.model_dump() | changes)
