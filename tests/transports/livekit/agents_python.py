import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

pytest.importorskip("livekit.protocol")

_OWN = Path(sys.prefix, "livekit-agents", "bin", "python")
AGENTS_PYTHON = sys.executable if find_spec("livekit.agents") else str(_OWN)
needs_agents = pytest.mark.skipif(not Path(AGENTS_PYTHON).exists(), reason="`make test` installs livekit-agents")
