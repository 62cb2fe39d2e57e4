"""A user's own stable-baselines3 model as a player."""

import copy
import inspect
import logging
from functools import lru_cache
from typing import Any

import numpy as np
from gymnasium import spaces

from dreadfield.agents.users_players import Remembering
from dreadfield.engine import IllegalActionError, InputError, Scenario
from dreadfield.engine.jit.compiler import FloatRows, Ints, Masks
from dreadfield.envs.games import Game
from dreadfield.envs.observation.layout import Layout
from dreadfield.envs.observation.observer import observer_for
from dreadfield.envs.versions import VERSIONS


class StockPlayer(Remembering):
    """Plays the likeliest action of anything with SB3's `predict`, as it was trained to play.

    It is given the mask if it takes one, its `VecNormalize`'s scaling, and in each game the state that it last
    returned. If it takes no mask, an illegal choice becomes the same substitute as in the environment.
    """

    batched = True

    def __init__(self, name: str, model: Any, seed: int | None = None) -> None:
        super().__init__(name, seed)
        self.model, self._takes = model, set(inspect.signature(model.predict).parameters)
        self._recurrent = self._warned = False
        if self._normaliser() is None and _trained_normalised(model):
            raise InputError(
                f"{name} was trained under VecNormalize, whose statistics are not in the model's file; load it with"
                ' them, as in PPO.load("model.zip", env=VecNormalize.load("vecnormalize.pkl", DreadfieldVecEnv(1)))'
            )

    def _normaliser(self) -> Any:
        return self.model.get_vec_normalize_env() if hasattr(self.model, "get_vec_normalize_env") else None

    def observation_in(self, scenario: Scenario) -> str:
        return self._layout_in(scenario).label

    def decide(self, scenario: Scenario, games: list[Game], numbers: Ints) -> Ints:
        observer = observer_for(scenario, self._layout_in(scenario))
        observations, masks = observer.movers(games, numbers)
        if not self._recurrent:
            with self.guarded(scenario, games, numbers):
                chosen, state = self._predict(observations, masks.copy(), None)
            self._recurrent = state is not None and "state" in self._takes
        if self._recurrent:  # A game at a time, since only the model knows how its state is laid out.
            chosen = np.empty(len(numbers), np.int64)
            for place, number in enumerate(numbers):
                memory, row = self.memory_of(games[number]), slice(place, place + 1)
                with self.guarded(scenario, games, numbers[row]):
                    chosen[row], memory["state"] = self._predict(
                        observations[row], masks[row].copy(), memory.get("state")
                    )
        legal = self._legal(scenario, games, numbers, chosen, masks)
        return np.where(legal, observer.to_engine(chosen), np.asarray(games)["state"]["offers"]["index"][numbers, 0])

    def _predict(self, observations: FloatRows, masks: Masks, state: Any) -> tuple[Ints, Any]:
        starts = np.full(len(observations), state is None)
        offered = {"action_masks": masks, "state": state, "episode_start": starts}
        taken = {name: value for name, value in offered.items() if name in self._takes}
        seen: Any = observations
        if _has_mask_within(getattr(self.model, "observation_space", None)):
            seen = {"action_mask": masks.copy(), "observation": observations}
        if (normaliser := self._normaliser()) is not None:
            seen = normaliser.normalize_obs(seen)
        answer = self.model.predict(seen, deterministic=True, **taken)
        paired = isinstance(answer, tuple | list) and len(answer) > 0
        chosen = np.asarray(answer[0] if paired else None)
        if chosen.dtype.kind not in "iu" or chosen.shape != (len(observations),):
            each = f"a whole number below {masks.shape[1]} for each observation"
            raise IllegalActionError(f"{self.name} must return (actions, state), with {each}")
        return chosen.astype(np.int64), answer[1] if len(answer) > 1 else None

    def _legal(self, scenario: Scenario, games: list[Game], numbers: Ints, chosen: Ints, masks: Masks) -> Any:
        """Which choices are legal. It raises unless the rest may be replaced."""
        exists = (chosen >= 0) & (chosen < masks.shape[1])
        legal = exists & (masks[np.arange(len(chosen)), np.where(exists, chosen, 0)] != 0)
        if len(wrong := np.flatnonzero(~(legal if "action_masks" in self._takes else exists))):
            with self.guarded(scenario, games, numbers[wrong]):
                raise self.illegal(chosen[wrong[0]])
        if not legal.all() and not self._warned:
            self._warned = True
            logging.getLogger(__name__).warning(
                "%s takes no action_masks, so each illegal choice is replaced, as in the environment.", self.name
            )
        return legal

    def _layout_in(self, scenario: Scenario) -> Layout:
        """The layout that its space records, or else the one whose shapes are the model's."""
        space: Any = getattr(self.model, "observation_space", None)
        actions = getattr(self.model, "action_space", None)
        space = space["observation"] if _has_mask_within(space) else space
        layouts = list(_layouts_of(scenario))
        if isinstance(recorded := getattr(space, "layout", None), dict) and recorded["version"]:
            layouts.insert(0, Layout(**recorded))
        usual = (layouts[0].width,), layouts[0].actions
        own = getattr(space, "shape", usual[0]), getattr(actions, "n", usual[1])
        for layout in layouts:
            if own == ((layout.width,), layout.actions):
                return layout
        raise InputError(
            f"{self.name} takes observations of shape {own[0]} and has {own[1]} actions, but"
            f" {scenario.name!r} has {usual[0]} and {usual[1]}; play it on the scenario that it trained on"
        )

    def __deepcopy__(self, memo: dict[int, Any]) -> "StockPlayer":
        """The model is shared: SB3's cannot be copied once it has been trained."""
        twin = copy.copy(self)
        vars(twin).update(copy.deepcopy(vars(self), memo | {id(self.model): self.model}))
        return twin


@lru_cache(maxsize=256)
def _layouts_of(scenario: Scenario) -> tuple[Layout, ...]:
    return tuple(Layout.of(scenario, version.number, kind) for version in VERSIONS for kind in version.observations)


def _has_mask_within(space: Any) -> bool:
    return isinstance(space, spaces.Dict) and set(space) == {"observation", "action_mask"}


def _trained_normalised(model: Any) -> bool:
    """SB3 saves no word of its `VecNormalize`, but it does save its last observations, both raw and as seen."""
    raw, seen = getattr(model, "_last_original_obs", None), getattr(model, "_last_obs", None)
    if not isinstance(raw, np.ndarray):
        return False
    if seen is None:  # Loading with an environment drops it. Only off-policy models always keep the raw one.
        return hasattr(model, "rollout_buffer")
    return bool(20 * np.count_nonzero(seen == 1) < np.count_nonzero(raw == 1))  # Scaling leaves no flag at exactly 1.
