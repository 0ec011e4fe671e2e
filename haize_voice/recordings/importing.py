"""Turns a recorded call into a scenario file and its clips."""

import hashlib
import re
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from haize_voice.files.policies import load_policy, policy_reference
from haize_voice.files.stored import write_bytes
from haize_voice.files.suite_folder import RESERVED_STEMS
from haize_voice.judges.offline import OfflineJudge
from haize_voice.language.written_forms import find_amounts, read_tokens
from haize_voice.model.errors import InputError
from haize_voice.model.facts import without_braces
from haize_voice.model.library import compared_facts, known_acts
from haize_voice.model.policy import Policy
from haize_voice.model.scenario import Caller
from haize_voice.model.settings import Models
from haize_voice.model.transcript import Transcript, Utterance
from haize_voice.recordings.channels import ChannelLayout, Channels, read_sides
from haize_voice.recordings.given_facts import checked_facts
from haize_voice.recordings.masking import Masker
from haize_voice.recordings.reading import hear_call
from haize_voice.recordings.replay_steps import ReplayStep, cut_turn, to_steps
from haize_voice.recordings.scenario_text import ImportedTurn, clip_path, scenario_text
from haize_voice.recordings.utterances import RecordedUtterance
from haize_voice.recordings.vocabulary import Vocabulary
from haize_voice.speech.audio_files import write_audio
from haize_voice.speech.recognition import load_listener

_MOST_TURNS: int = Caller.model_json_schema()["properties"]["turns"]["maxItems"]


@dataclass(frozen=True)
class ImportRequest:
    recording: Path
    out: Path
    policy: str
    layout: ChannelLayout = field(default_factory=ChannelLayout)
    facts: Mapping[str, str] = field(default_factory=dict)
    mask: bool = True
    names: Sequence[str] = ()
    """Names to mask, beside those that the facts give or the speakers introduce."""


@dataclass(frozen=True)
class Imported:
    path: Path
    turns: int
    clips: int
    """How many turns play the real caller's voice."""
    missing_facts: tuple[str, ...]
    """Facts that the policy's rules need and the scenario lacks."""


def import_call(request: ImportRequest, models: Models) -> Imported:
    """Write NAME.yaml and NAME/turn-NN.wav in `out`. Whatever can be refused is refused before the listening."""
    policy, facts = load_policy(request.policy), checked_facts(request.facts)
    for _, problem in policy.fact_problems(facts):
        raise InputError(f"--fact: {problem}")
    channels = read_sides(request.recording, request.layout)
    name = _scenario_name(request, channels)
    path = request.out / f"{name}.yaml"
    _refuse_to_overwrite(path)
    listener = load_listener(models.reference, models.backend, models.device).private()
    channels, speeches = hear_call(channels, listener, request.recording, request.layout)
    steps = to_steps(speeches)
    if not 1 <= len(steps) <= _MOST_TURNS:
        problem = f"the caller takes {len(steps)} turns, and a scenario holds from 1 to {_MOST_TURNS}"
        raise InputError(problem, request.recording)
    acts = _infer_acts(steps, facts, OfflineJudge(policy, models.embedding))
    turns = [_turn(step, channels, its_acts, speeches) for step, its_acts in zip(steps, acts, strict=True)]
    if request.mask:
        second_listener = load_listener(models.listener, models.backend, models.device).private()
        masker = Masker(turns, facts, request.names, policy, Vocabulary(models.reference))
        facts, turns = masker.facts, masker.turns(second_listener)
    turns = [_with_amount(turn, policy) for turn in turns]
    needed = dict.fromkeys(fact for rule in policy.enabled_rules for fact in compared_facts(rule, policy))
    missing = tuple(fact for fact in needed if fact not in facts)
    reference = policy_reference(request.policy, request.out)
    _write(path, turns, scenario_text(name, reference, facts, missing, turns, request.mask))
    return Imported(path, len(turns), sum(turn.clip is not None for turn in turns), missing)


def _scenario_name(request: ImportRequest, channels: Channels) -> str:
    if request.mask:  # Recorders name their files after the phone number or the customer.
        digest = min(hashlib.sha256(channel.tobytes()).hexdigest() for channel in (channels.caller, channels.agent))
        return f"call-{digest[:8]}"
    name = re.sub(r"\W+", "-", request.recording.stem).strip("-")[:100]
    return f"call-{name}".rstrip("-") if name in ("", *RESERVED_STEMS) else name


def _refuse_to_overwrite(path: Path) -> None:
    if path.parent.exists() and not path.parent.is_dir():
        raise InputError("--out must be a folder", path.parent)
    for taken in (path, path.with_suffix("")):
        if taken.exists():
            raise InputError("this already exists; remove it, or choose another --out", taken)


def _infer_acts(steps: Sequence[ReplayStep], facts: dict[str, str], judge: OfflineJudge) -> Sequence[tuple[str, ...]]:
    """The whole call is read at once, since a bare "yes" takes its meaning from the question."""
    turns = tuple(
        utterance
        for step in steps
        for utterance in (
            Utterance(speaker="agent", text=step.agent_text),
            Utterance(speaker="caller", text=step.caller_text, kind="keys" if step.is_keys else "speech"),
        )
    )
    inferred = judge.judge(Transcript(id="import", facts=facts, turns=turns)).labels[1::2]
    acts = known_acts(judge.policy)
    unchecked = {name for name, act in acts.items() if (fact := act.states or act.misstates) and fact not in facts}

    def may_rest_on_missing_fact(step: ReplayStep, its_acts: tuple[str, ...]) -> bool:
        has_figures = any(token.kind in ("number", "date") for token in read_tokens(step.caller_text))
        is_about_money = bool(find_amounts(step.caller_text))
        return bool(unchecked.intersection(its_acts) or (unchecked and has_figures and not is_about_money))

    # Declaring the turn's other acts would deny that one. With none declared, each run infers them by its own facts.
    return [() if may_rest_on_missing_fact(*pair) else pair[1] for pair in zip(steps, inferred, strict=True)]


def _turn(
    step: ReplayStep, channels: Channels, acts: tuple[str, ...], speeches: Sequence[RecordedUtterance]
) -> ImportedTurn:
    start, end = step.caller[0].start, step.caller[-1].end
    overlapped = (one.text for one in speeches if one.speaker == "agent" and one.start < end and start < one.end)
    return ImportedTurn(
        clip=None if step.is_keys else cut_turn(channels.caller, step),
        text=without_braces(step.caller_text),
        agent_text=step.agent_text,
        acts=acts,
        left_out=tuple(speech.text for speech in step.left_out),
        is_keys=step.is_keys,
        follows_caller=step.follows_caller,
        unclear=any(speech.unclear for speech in (*step.agent, *step.caller)),
        overlapped_text=" ".join(overlapped),
    )


def _with_amount(turn: ImportedTurn, policy: Policy) -> ImportedTurn:
    agrees = any(rule.consent and rule.consent.given in turn.acts for rule in policy.rules)
    amounts = find_amounts(turn.text) if agrees else []
    return replace(turn, amount=amounts[-1]) if amounts else turn


def _write(path: Path, turns: Sequence[ImportedTurn], text: str) -> None:
    """The scenario comes last, so that it never points at clips that are not there. Only the user can read them."""
    clips = path.with_suffix("")
    clips.mkdir(mode=0o700, parents=True)
    try:
        for number, turn in enumerate(turns, 1):
            if turn.clip is not None:
                write_audio(path.parent / clip_path(path.stem, number), turn.clip)
        write_bytes(clips / path.name, text.encode())
        for file in clips.iterdir():
            file.chmod(0o600)
        (clips / path.name).rename(path)
    except BaseException:
        shutil.rmtree(clips)
        raise
