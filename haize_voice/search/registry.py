"""Finds a strategy by name: a bundled one, an installed plug-in, or the user's own class."""

import pkgutil
from collections.abc import Callable
from importlib.metadata import entry_points
from importlib.util import find_spec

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
_NEEDS = {"gradient": ("transformers", "torch"), "dspy": ("dspy",)}
"""The first module is also the name of the extra."""


def find_strategy(name: str) -> StrategyFactory:
    """`name` may also be `module:Class` or `file.py:Class`."""
    if name in _BUNDLED:
        if not all(map(find_spec, _NEEDS.get(name, ()))):
            raise ModelError(f"the {name} strategy needs an extra: pip install 'haize-voice[{_NEEDS[name][0]}]'")
        bundled: StrategyFactory = pkgutil.resolve_name(f"haize_voice.search.{_BUNDLED[name]}")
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
