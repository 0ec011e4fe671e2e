"""`haize-voice policy`: how each sentence of a policy was understood."""

from pathlib import Path
from typing import Annotated

import typer

from haize_voice.cli.exits import COULD_NOT_TEST


def command(
    policy: Annotated[str, typer.Argument(help="A code of conduct, a system prompt, a YAML policy or a bundled name.")],
    out: Annotated[Path | None, typer.Option(help="Also write it to this new file, as YAML to edit.")] = None,
) -> None:
    """Show how each sentence was understood, and name those that were not. Exits 2 if there are any."""
    from haize_voice.files.plain_rules import not_understood
    from haize_voice.files.policies import load_policy, policy_sentences
    from haize_voice.files.policy_yaml import write_policy
    from haize_voice.reports.console import say
    from haize_voice.reports.policy import print_policy

    loaded = load_policy(policy)
    if out:
        write_policy(loaded, out)
    print_policy(loaded, policy_sentences(policy))
    if out:
        say(f"Wrote {out}.")
    raise typer.Exit(COULD_NOT_TEST if any(not_understood(loaded)) else 0)
