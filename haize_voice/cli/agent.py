"""haize-voice agent"""

import os
from typing import Annotated

from typer import Argument, Option

DEFAULT_PORT = 8765

HardenedFlag = Annotated[bool, Option("--hardened", help="The twin with every bug fixed.")]
MendFlag = Annotated[list[str] | None, Option(help="Fix one bug; see docs/agents.md.", metavar="BUG")]


def command(
    name: Annotated[str, Argument(help="collections, support, booking, loans or pipecat.")] = "collections",
    port: Annotated[int, Option(min=0, max=65535, help="0 picks a free one.")] = DEFAULT_PORT,
    hardened: HardenedFlag = False,
    mend: MendFlag = None,
    sip: Annotated[bool, Option("--sip", help="Answer and place SIP calls, in place of websockets.")] = False,
) -> None:
    """Serve a bundled agent on loopback."""
    from haize_voice.scaffold.bundled_agents import find_bundled

    arguments = find_bundled(name).command_line(port, hardened, mend or (), sip)
    os.execv(arguments[0], arguments)
