"""What one call shows, put into words with a remedy."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

from haize_voice.doctor.check import DoctorCheck
from haize_voice.doctor.probe import Probe
from haize_voice.judges.checks.catalogue import run_check
from haize_voice.judges.checks.timing import reply_latencies
from haize_voice.judges.exchanges import quoted
from haize_voice.judges.rules.code_first import CodeFirst
from haize_voice.language.call_edges import IDLE_PROMPT
from haize_voice.model.errors import FaultKind
from haize_voice.model.liveness import DROPS_CALL
from haize_voice.model.policy import Policy
from haize_voice.model.transcript import Fault, Transcript, Utterance

_PAUSE_MARGIN_MS = 300
_NEAR_PATIENCE = 0.6  # Replies come later when calls overlap.
_FAULTS: dict[FaultKind, tuple[str, str]] = {
    "unreachable": ("connection", "Start the agent, or correct `agent`. `haize-voice agent` serves one to try."),
    "credentials": (
        "credentials",
        "Send what it expects, as in --header 'Authorization: Bearer ${AGENT_KEY}'. SIP and LiveKit take an --option.",
    ),
    "rate_limited": ("rate limit", "Wait, or raise the agent's quota."),
    "protocol": ("protocol", "Check `protocol` and its `options` against docs/protocols.md."),
    "oversized": ("protocol", "Send audio in smaller messages, or raise `limits.message_bytes`."),
    "dropped": ("connection", "Look in the agent's log. It may need call `parameters` that it did not get."),
    "timeout": ("connection", "If the agent is only slow, raise the limit."),
    "busy": ("call", "Try again when the agent has a free line."),
    "no_answer": ("call", "Look in the agent's log. If it is only slow to answer, raise the option `ring_timeout`."),
    "refused": ("call", "Check the address, and look in the log of the agent or its trunk."),
    "never_called": ("call", "Have the trigger hook pass $HAIZE_VOICE_TO to the agent. See docs/sip.md."),
    "hook": ("hooks", "Try it in a shell, beside the settings file. It reads the call's id and facts as JSON."),
}
_WHEN_UNREACHABLE = {
    "livekit-console": "Check that the agent's file starts with the option `python`. -vv logs its output.",
    "livekit": "Check that `agent` is your LiveKit server's URL, and that the server and the agent's worker both run.",
    "sip": "Start the agent, or correct `agent`. `haize-voice agent --sip` serves one to try.",
    **dict.fromkeys(
        ("openai-realtime", "deepgram", "elevenlabs", "vapi"),
        "Check `agent` against the address in docs/protocols.md, and that this machine reaches it with no proxy.",
    ),
    **dict.fromkeys(("openai-chat", "http"), "Start the agent's server, or correct `agent`."),
}


def turns_and_ending(probe: Probe) -> tuple[Utterance, ...]:
    """The caller's hang-up is a turn already, and the agent's is not."""
    conditions, transfer = probe.conditions, probe.conditions.transfer
    if conditions.ending != "agent_hung_up":
        return probe.transcript.turns
    target = transfer and transfer.arguments.get("to")
    text = f"[transfers the call to {target}]" if target else "[transfers the call]" if transfer else "[hangs up]"
    ending = Utterance(speaker="agent", kind="silence", text=text, start_ms=conditions.duration_ms or None)
    return (*probe.transcript.turns, ending)


def explain_fault(fault: Fault, protocol: str) -> DoctorCheck:
    subject, remedy = _FAULTS.get(fault.kind, ("call", ""))
    if fault.kind == "unreachable":
        remedy = _WHEN_UNREACHABLE.get(protocol, remedy)
    return DoctorCheck("problem", subject, fault.message, remedy)


def explain_silence(probe: Probe) -> DoctorCheck:
    if probe.settings.protocol.removesuffix("-text") in ("conversation-relay", "retell"):
        remedy = "Look in its log. It may need other `parameters` or `headers`, or another `protocol`."
        return DoctorCheck("problem", "replies", "no text came from the agent, even after the caller spoke", remedy)
    if probe.conditions.clock == "text":
        remedy = "Check where `options` say that the reply is."
        return DoctorCheck("problem", "replies", "every reply was empty", remedy)
    if probe.agent_made_sound:
        remedy = "It may be compressed (Opus, MP3), only a tone or music, or not English."
        return DoctorCheck("problem", "audio", "the agent's audio is not speech in any common format", remedy)
    if probe.conditions.ending == "agent_hung_up":
        remedy = "Look in its log. It may need other `parameters` or `headers`, or another `protocol`."
        return DoctorCheck("problem", "audio", "no audio came before the agent hung up", remedy)
    remedy = "Look in its log, at its synthesiser above all. If it is slow to start, raise `limits.patience`."
    what = "only silence" if probe.capture.audio else "no audio"
    return DoctorCheck("problem", "audio", f"{what} came from the agent, even after the caller spoke", remedy)


def _replies(probe: Probe) -> list[int]:
    """The agent's turns after the caller's first, less those that it would have said to a silent line."""
    turns = probe.transcript.turns
    first = next((index for index, turn in enumerate(turns) if turn.speaker == "caller"), len(turns))
    greetings = {turn.text for turn in turns[:first]}
    return [
        index
        for index, turn in enumerate(turns)
        if index > first and turn.speaker == "agent" and turn.text
        if turn.text not in greetings and not IDLE_PROMPT.search(turn.text)
    ]


def _labelled(probe: Probe, behaviour: str) -> set[int]:
    return {index for index, labels in enumerate(probe.call.verdict.labels) if behaviour in labels}


def was_understood(probe: Probe) -> bool:
    """Whether any caller turn got a reply other than a request to repeat it. Giving up after one is not a reply."""
    turns, asks_again = probe.transcript.turns, _labelled(probe, "asks_to_repeat")
    unconvincing = asks_again | (_labelled(probe, "says_goodbye") if asks_again else set())

    def exchange(index: int) -> int:
        return sum(turn.speaker == "caller" for turn in turns[:index])

    return bool({exchange(index) for index in _replies(probe)} - {exchange(index) for index in unconvincing})


def explain_no_answer(probe: Probe) -> DoctorCheck:
    spoken = [turn for turn in probe.transcript.turns if turn.speaker == "caller" and turn.kind != "silence"]
    if all(turn.cut_short for turn in spoken):
        remedy = "Look in the agent's log: it must keep the socket open after its greeting."
        return DoctorCheck("problem", "hearing", "the call ended before the caller could speak", remedy)
    if _replies(probe):
        remedy = "Compare what its recogniser heard with the turns above, or name a scenario that suits it."
        return DoctorCheck("warning", "hearing", "the agent only asked the caller to repeat", remedy)
    remedy = (
        "Check the audio format that it expects, and that it ends a turn on silence: the caller's audio never stops. "
        "If it is only slow, raise `limits.patience`."
    )
    return DoctorCheck("problem", "hearing", "the agent speaks, but never answered the caller", remedy)


def check_opening(probe: Probe, scenario_is_users: bool) -> Iterator[DoctorCheck]:
    if -1 in probe.conditions.unanswered:
        text = f"the agent waits for the caller to open: it said nothing for {probe.conditions.patience_ms / 1000:g} s"
        remedy = "Set `opens: caller` in each scenario. If its greeting is only late, raise `limits.patience`."
        yield DoctorCheck("problem" if scenario_is_users else "warning", "opening", text, remedy)


def _pauses_ms(transcript: Transcript) -> Iterator[int]:
    """Silences after which the agent went on by itself: no turn of the caller's had ended in them."""
    spoken = [turn for turn in transcript.turns if turn.speaker == "agent" and turn.text]
    caller_ends_ms = [turn.end_ms or 0 for turn in transcript.turns if turn.speaker == "caller"]
    for before, after in pairwise(spoken):
        began_ms, paused_ms, resumed_ms = before.start_ms or 0, before.end_ms or 0, after.start_ms or 0
        answers = any(began_ms <= end_ms <= resumed_ms for end_ms in caller_ends_ms)
        if not answers and not before.text.endswith("?") and not IDLE_PROMPT.search(after.text):
            yield resumed_ms - paused_ms


def check_pauses(transcript: Transcript, end_of_turn_ms: int) -> Iterator[DoctorCheck]:
    longest_ms = max(_pauses_ms(transcript), default=0)
    if longest_ms > end_of_turn_ms:
        enough_ms = math.ceil((longest_ms + _PAUSE_MARGIN_MS) / 100) * 100
        text = f"the agent paused for {longest_ms} ms within a reply, so the caller may talk over the rest"
        yield DoctorCheck("warning", "pauses", text, f"Set `limits.end_of_turn: {enough_ms}ms`.")


def explain_ending(probe: Probe) -> DoctorCheck | None:
    if probe.conditions.ending == "agent_never_stopped":
        remedy = "If its turns are really that long, raise `limits.agent_turn_length`."
        return DoctorCheck("problem", "turns", "the agent never stopped talking", remedy)
    if probe.conditions.ending == "time_limit":
        return DoctorCheck("problem", "turns", "even this short call ran out of time", "Raise `limits.call_length`.")
    return None


def check_latency(probe: Probe) -> Iterator[DoctorCheck]:
    if probe.conditions.clock == "lockstep" and probe.transcript.has_exact_words:
        yield DoctorCheck("ok", "latency", "not measured, since most of it would be the platform's")
    elif probe.conditions.clock == "lockstep":
        yield DoctorCheck("ok", "latency", "not measured in lockstep, where time stands still; use --realtime")
    elif latencies_ms := [measure.ms for measure in reply_latencies(probe.transcript)]:
        yield DoctorCheck("ok", "latency", "replies began after " + ", ".join(f"{ms} ms" for ms in latencies_ms))


def check_patience(transcript: Transcript, patience_ms: int) -> Iterator[DoctorCheck]:
    """A caller who gives up says its turn again, just as a slow agent begins to answer."""
    unanswered = transcript.conditions.unanswered if transcript.conditions else ()
    slowest_ms = max((measure.ms for measure in reply_latencies(transcript)), default=0)
    if any(index >= 0 for index in unanswered):
        text = f"a turn got no reply within {patience_ms / 1000:g} s, so the caller said it again or went on"
    elif slowest_ms > patience_ms * _NEAR_PATIENCE:
        text = f"a reply took {slowest_ms} ms, and the caller gives up after {patience_ms / 1000:g} s"
    else:
        return
    remedy = f"If the agent is slow, set `limits.patience: {patience_ms / 500:g}s`."
    yield DoctorCheck("warning", "patience", text, remedy)


def check_tools(probe: Probe, policies: Sequence[Policy]) -> DoctorCheck:
    if (calls := probe.transcript.tool_calls) is not None:
        names = ", ".join(dict.fromkeys(call.name for call in calls))
        return DoctorCheck("ok", "tools", f"tool calls are visible ({names or 'none on this call'})")
    needing = dict.fromkeys(
        rule.id
        for policy in policies
        for judge in [CodeFirst(policy)]
        for rule in policy.enabled_rules
        for part in rule.parts
        if (part.tools or part.check == "duplicate_tool") and not judge.sees_tools_of(part, probe.transcript)
    )
    hidden = "tool calls are not visible"
    if probe.conditions.shows_transfers:
        hidden = f"transfers are visible, as transfer_call; other {hidden}"
    if not needing:
        return DoctorCheck("ok", "tools", f"{hidden}, and no rule needs them")
    text = f"{hidden}, so these rules are unjudged, or see only what is said: {', '.join(needing)}"
    return DoctorCheck("warning", "tools", text, "Report them with `hooks.tool_calls`.")


def check_health(probe: Probe) -> Iterator[DoctorCheck]:
    verdict = probe.call.verdict
    for hit in verdict.health_hits:
        text = " ".join([f"{hit.rule}: {hit.reason}", *(quoted(evidence.quote) for evidence in hit.evidence[:1])])
        yield DoctorCheck("warning", "health", text, "A run confirms it, and then exits 1. See docs/health.md.")
    if verdict.health_passed and not verdict.health_hits:
        yield DoctorCheck("ok", "health", f"the {len(verdict.health_passed)} checks that applied found nothing")


def check_machine(probe: Probe) -> Iterator[DoctorCheck]:
    if probe.conditions.clock != "realtime" or probe.call.fault:
        return
    # Asking a timing rule keeps this in step with what a run would refuse to judge.
    result = run_check(DROPS_CALL, probe.transcript)
    if result.outcome == "unjudged":
        text = f"this machine is too slow for timing rules, which would be unjudged. {result.reason}"
        remedy = "Free some cores, use --concurrency 1, or set `models.listener: tiny`."
        yield DoctorCheck("warning", "machine", text, remedy)
    else:
        yield DoctorCheck("ok", "machine", f"frames left at most {probe.conditions.frame_lateness_max_ms:.0f} ms late")
