"""haize-voice demo"""

import re
import time
from dataclasses import replace
from typing import Annotated

import typer
from typer import Argument, Option

from haize_voice.cli.agent import DEFAULT_PORT, HardenedFlag, MendFlag
from haize_voice.cli.flags import AgentFlags, pairs, with_flag_groups
from haize_voice.cli.run import RunFlags

_DEFAULT_MAX_TIME_S = 285.0


@with_flag_groups
def command(
    agent: AgentFlags,
    flags: RunFlags,
    name: Annotated[str, Argument(help="collections, support, booking or loans.")] = "collections",
    hardened: HardenedFlag = False,
    mend: MendFlag = None,
    suite: Annotated[str | None, Option(help="Another suite to run against the bundled agent.")] = None,
) -> None:
    """Start a bundled agent and fuzz it, for under five minutes."""
    started_s = time.monotonic()
    from haize_voice.api import fuzz_and_report
    from haize_voice.model.errors import InputError
    from haize_voice.model.settings import Settings
    from haize_voice.reports.progress import Progress
    from haize_voice.reports.terminal import print_run
    from haize_voice.runtime.downloads import is_downloading, wait_for_downloads
    from haize_voice.scaffold.bundled_agents import find_bundled, serving

    if agent.agent:
        raise InputError("demo starts its own agent; use `run` for yours")
    bundled = find_bundled(name)
    own = agent.settings()
    # A project's address, credentials and hooks belong to its own agent.
    settings = Settings(
        protocol=agent.protocol or bundled.protocol,
        options=pairs(agent.option, "=", "--option"),
        limits=own.limits.model_copy(update={"calls_per_minute": 6000}),
        **{field: getattr(own, field) for field in ("clock", "judge", "models", "speech", "llm")},
        **({"health": own.health} if agent.no_health else {}),
    )
    with serving(bundled, hardened, mend or (), settings, sip=settings.protocol == "sip") as url:
        if is_default_time := flags.max_time_s is None:
            # A first run's downloads must not eat the time that the demo needs.
            flags, started_s = replace(flags, max_time_s=_DEFAULT_MAX_TIME_S), max(started_s, time.monotonic() - 10)
        address = bundled.address(url, settings.protocol)
        request = flags.request(
            suite=suite or bundled.suite,
            settings=settings.model_copy(update={"agent": address}),
            replay_url=re.sub(r":\d+", f":{DEFAULT_PORT}", address),
            started_s=started_s,
        )
        result = fuzz_and_report(request)
        if is_default_time and result.summary.stopped == "time" and is_downloading():
            with Progress(flags.quiet):
                wait_for_downloads()
            again = {"out": result.folder, "resume": True, "started_s": time.monotonic()}
            result = fuzz_and_report(request.model_copy(update=again))
        print_run(result.folder, result.summary)
    if result.exit_code == 1:
        serve = f"haize-voice agent {name}" + (" --sip" if settings.protocol == "sip" else "")
        typer.echo(f"To replay, first serve the agent: {serve} (add --hardened to see it fixed)")
    raise typer.Exit(result.exit_code)
