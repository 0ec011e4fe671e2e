"""Finds what the files of a package define, so that a new file needs no import."""

import pkgutil
from importlib import import_module
from types import ModuleType
from typing import TypeVar

T = TypeVar("T")


def defined_in(package: ModuleType, kind: type[T]) -> list[T]:
    modules = (import_module(found.name) for found in pkgutil.iter_modules(package.__path__, f"{package.__name__}."))
    return [value for module in modules for value in vars(module).values() if isinstance(value, kind)]
