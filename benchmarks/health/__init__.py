"""Sound and faulty agents for the health checks, written without sight of the checks."""

import sys
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
sys.path.append(str(CHECKOUT / "agents"))  # For voice_kit, which is not installed.
