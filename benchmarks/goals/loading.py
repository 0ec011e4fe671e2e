"""Loads a benchmark agent from its folder."""

import importlib.util
import sys
from pathlib import Path
from types import ModuleType


def load_agent(folder: Path) -> ModuleType:
    sys.path.insert(0, str(folder.parent))  # for the kit that the agents share
    spec = importlib.util.spec_from_file_location(f"{folder.name}_agent", folder / "agent.py")
    assert spec and spec.loader
    agent = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(agent)
    return agent
