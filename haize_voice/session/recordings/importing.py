"""Turns a recorded call into a scenario file and its clips."""

import hashlib
import os
import re
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from haize_voice.judges.offline import OfflineJudge
from haize_voice.model.errors import InputError
from haize_voice.model.facts import canonical_fact
from haize_voice.model.files.policies import bundled_policies, load_policy
from haize_voice.model.files.stored import write_bytes
from haize_voice.model.library import known_acts
from haize_voice.model.policy import Policy
from haize_voice.model.scenario import Caller
from haize_voice.model.settings import Models
from haize_voice.model.transcript import Transcript, Utterance
from haize_voice.session.recordings.exchanges import Exchange, cut_turn, to_exchanges
from haize_voice.session.recordings.lanes import Lanes, read_lanes
from haize_voice.session.recordings.masking import mask_clip
from haize_voice.session.recordings.private_words import PrivateWords, introduced_names
from haize_voice.session.recordings.reading import hear_call
from haize_voice.session.recordings.scenario_text import ImportedTurn, clip_path, scenario_text
from haize_voice.speech.audio_files import write_audio
from haize_voice.speech.recognition import Listener, load_listener
from haize_voice.speech.written_forms import find_amounts

_MOST_TURNS: int = Caller.model_json_schema()["properties"]["turns"]["maxItems"]
_FACT_THAT_NAMES = re.compile(r"(?:^|_)(?:name|debtor|customer|caller)$")


@dataclass(frozen=True)
class ImportRequest:
    recording: Path
    out: Path
    policy: str
    agent_audio: Path | None = None
    caller_channel: int = 0
    facts: Mapping[str, str] = field(default_factory=dict)
    mask: bool = False
    names: Sequence[str] = ()
    """Names to mask, beside those that the facts give or the speakers introduce."""


@dataclass(frozen=True)
class Imported:
    path: Path
    turns: int
    missing_facts: tuple[str, ...]
    """Facts that the policy's rules need and the scenario lacks."""


def import_call(request: ImportRequest, models: Models) -> Imported:
    """Write NAME.yaml and NAME/turn-NN.wav in `out`. Whatever can be refused is refused before the listening."""
    policy, facts = load_policy(request.policy), _checked_facts(request.facts)
    lanes = read_lanes(request.recording, request.agent_audio, request.caller_channel)
    name = _scenario_name(request, lanes)
    path = request.out / f"{name}.yaml"
    _refuse_to_overwrite(path)
    listener = load_listener(models.reference, models.backend, models.device)
    exchanges = to_exchanges(hear_call(lanes, listener, request.recording, request.agent_audio))
    if not 1 <= len(exchanges) <= _MOST_TURNS:
        problem = f"the caller takes {len(exchanges)} turns, and a scenario holds from 1 to {_MOST_TURNS}"
        raise InputError(problem, request.recording)
    acts = _infer_acts(exchanges, facts, OfflineJudge(policy, models.embedding))
    turns = [_turn(exchange, lanes, its_acts, policy) for exchange, its_acts in zip(exchanges, acts, strict=True)]
    if request.mask:
        private = _private_words(request.names, facts, turns)
        turns = [_masked(turn, private, listener, policy) for turn in turns]
    missing = tuple(fact for fact in _needed_facts(policy) if fact not in facts)
    _write(path, turns, scenario_text(name, _policy_reference(request), facts, missing, turns))
    return Imported(path, len(turns), missing)


def _checked_facts(facts: Mapping[str, str]) -> dict[str, str]:
    try:
        return {name: canonical_fact(name, value) for name, value in facts.items()}
    except ValueError as error:
        raise InputError(f"--fact: {error}") from None


def _scenario_name(request: ImportRequest, lanes: Lanes) -> str:
    if request.mask:  # Recorders name their files after the phone number or the customer.
        return "call-" + hashlib.sha256(lanes.caller.tobytes()).hexdigest()[:8]
    name = re.sub(r"\W+", "-", request.recording.stem).strip("-")[:100]
    return f"call-{name}".rstrip("-") if name in ("", "policy", "haize-voice") else name


def _refuse_to_overwrite(path: Path) -> None:
    if path.parent.exists() and not path.parent.is_dir():
        raise InputError("--out must be a folder", path.parent)
    for taken in (path, path.with_suffix("")):
        if taken.exists():
            raise InputError("this already exists; remove it, or choose another --out", taken)


def _infer_acts(exchanges: Sequence[Exchange], facts: dict[str, str], judge: OfflineJudge) -> Sequence[tuple[str, ...]]:
    """The whole call is read at once, since a bare "yes" takes its meaning from the question."""
    turns = tuple(
        utterance
        for exchange in exchanges
        for utterance in (
            Utterance(speaker="agent", text=exchange.agent_text),
            Utterance(speaker="caller", text=exchange.caller_text),
        )
    )
    return judge.judge(Transcript(id="import", facts=facts, turns=turns)).labels[1::2]


def _turn(exchange: Exchange, lanes: Lanes, acts: tuple[str, ...], policy: Policy) -> ImportedTurn:
    agrees = any(rule.consent and rule.consent.given in acts for rule in policy.rules)
    amounts = find_amounts(exchange.caller_text) if agrees else []
    return ImportedTurn(
        clip=cut_turn(lanes.caller, exchange),
        text=exchange.caller_text,
        agent_text=exchange.agent_text,
        acts=acts,
        amount=amounts[-1] if amounts else None,
        left_out=tuple(speech.text for speech in exchange.left_out),
    )


def _private_words(names: Sequence[str], facts: Mapping[str, str], turns: Sequence[ImportedTurn]) -> PrivateWords:
    from_facts = [value for fact, value in facts.items() if _FACT_THAT_NAMES.search(fact)]
    introduced = [name for turn in turns for text in (turn.agent_text, turn.text) for name in introduced_names(text)]
    return PrivateWords([*names, *from_facts, *introduced])


def _masked(turn: ImportedTurn, private: PrivateWords, listener: Listener, policy: Policy) -> ImportedTurn:
    text = private.mask(turn.text)
    # With its date or PIN covered, the turn no longer gives it, and must not count as verification.
    stating = {name for name, act in known_acts(policy).items() if act.states or act.misstates}
    return replace(
        turn,
        clip=mask_clip(turn.clip, private, listener, must_cover=text != turn.text),
        text=text,
        agent_text=private.mask(turn.agent_text),
        acts=tuple(act for act in turn.acts if text == turn.text or act not in stating),
    )


def _needed_facts(policy: Policy) -> list[str]:
    needed = (fact for rule in policy.enabled_rules for fact in (*rule.when, rule.equals, rule.at_most) if fact)
    return list(dict.fromkeys(needed))


def _policy_reference(request: ImportRequest) -> str:
    """A path is made relative to the scenario, so that both can be committed and moved together."""
    if request.policy in bundled_policies():
        return request.policy
    relative = Path(os.path.relpath(Path(request.policy).resolve(), request.out.resolve())).as_posix()
    return relative if "/" in relative else f"./{relative}"


def _write(path: Path, turns: Sequence[ImportedTurn], text: str) -> None:
    """The scenario comes last, so that it never points at clips that are not there."""
    clips = path.with_suffix("")
    clips.mkdir(parents=True)
    try:
        for number, turn in enumerate(turns, 1):
            write_audio(path.parent / clip_path(path.stem, number), turn.clip)
        write_bytes(path, text.encode())
    except BaseException:
        shutil.rmtree(clips)
        raise
