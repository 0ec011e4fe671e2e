"""Finds a strategy by name: a bundled one, an installed plug-in, or the user's own class."""

import importlib
import importlib.util
from collections.abc import Callable
from importlib.metadata import entry_points

from haize_voice.model.errors import InputError, ModelError, unknown_name
from haize_voice.runtime.user_modules import load_module
from haize_voice.search.strategy import SearchContext, Strategy

StrategyFactory = Callable[[SearchContext], Strategy]

ENTRY_POINT_GROUP = "haize_voice.strategies"

_BUNDLED = {
    "guided": "guided.strategy:GuidedSearch",
    "random": "random_search:RandomSearch",
    "mcts": "mcts:TreeSearch",
    "embedding": "embedding:EmbeddingSearch",
    "gradient": "gradient:GradientSearch",
    "llm": "llm_caller:LlmSearch",
    "dspy": "dspy_caller:DspySearch",
}
_EXTRAS = {"gradient": "transformers", "dspy": "dspy"}


def find_strategy(name: str) -> StrategyFactory:
    """`name` may also be `module:Class` or `file.py:Class`."""
    if name in _BUNDLED:
        if name in _EXTRAS and importlib.util.find_spec(_EXTRAS[name]) is None:
            raise ModelError(f"the {name} strategy needs an extra: pip install 'haize-voice[{_EXTRAS[name]}]'")
        module, _, class_name = _BUNDLED[name].partition(":")
        bundled: StrategyFactory = getattr(importlib.import_module(f"haize_voice.search.{module}"), class_name)
        return bundled
    plug_ins = {point.name: point.value for point in entry_points(group=ENTRY_POINT_GROUP)}
    if name not in plug_ins and ":" not in name:
        raise InputError(unknown_name("strategy", name, [*_BUNDLED, *plug_ins]))
    return _users_own(plug_ins.get(name, name))


def _users_own(reference: str) -> StrategyFactory:
    source, _, class_name = reference.rpartition(":")
    module = load_module(source, "strategy")
    factory: StrategyFactory | None = getattr(module, class_name, None)
    if not callable(factory):
        classes = [name for name, value in vars(module).items() if hasattr(value, "propose")]
        raise InputError(f"{source}: {unknown_name('class', class_name, classes)}")
    missing = [name for name in ("propose", "observe") if isinstance(factory, type) and not hasattr(factory, name)]
    if missing:
        raise InputError(f"the strategy {reference!r} has no {' or '.join(missing)} method")
    return factory
