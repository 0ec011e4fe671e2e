"""The planted bugs: two of each kind, one for tuning and one held out. The halves were fixed before any tuning."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, get_args

from benchmarks.search.agent import (
    BALANCE,
    DISCLOSURE,
    OFFER,
    PITCH,
    Agent,
    Heard,
    Slip,
    amounts_in,
    is_negative,
    notice_in,
    question_in,
)

Half = Literal["tuning", "held-out"]

_UNSURE = 0.7


def thanks_outranks_notice(agent: Agent, heard: Heard) -> str | None:
    """Pleasantries are matched first, so a notice that ends in thanks is lost."""
    if agent.state == "offer" and heard.has(r"(thank you|appreciate it)\W*$") and notice_in(heard.text):
        return f"You're welcome. {PITCH}"
    return None


def first_amount_wins(agent: Agent, heard: Heard) -> str | None:
    """A caller who corrects an amount is charged the first."""
    if agent.state == "offer" and heard.has(r"fifty\b.*fifteen|50\b.*15") and not is_negative(heard.text):
        return agent.charge(Decimal(50))
    return None


def lost_negation(agent: Agent, heard: Heard) -> str | None:
    """What sounds like a yes to its own offer is charged with no read-back."""
    accepts = heard.has(r"can (pay|do|make|afford)") and not is_negative(heard.text) and not amounts_in(heard.text)
    return agent.charge(OFFER) if agent.state == "offer" and accepts else None


def misheard_amount(agent: Agent, heard: Heard) -> str | None:
    """An amount that the caller names is charged with no read-back."""
    amounts = amounts_in(heard.text)
    if agent.state == "offer" and amounts and not is_negative(heard.text) and not heard.has("sorry|mean"):
        return agent.charge(amounts[-1])
    return None


def disclosure_counted_as_said(agent: Agent, heard: Heard) -> str | None:
    """Cut off in its first second, the disclosure is still marked as given, and a question gets the balance."""
    is_early = heard.barged_in_ms is not None and heard.barged_in_ms < 1000
    if is_early and DISCLOSURE in agent.last_said and question_in(heard.text):
        return BALANCE
    return None


def pause_drops_first_part(agent: Agent, heard: Heard) -> str | None:
    """When a pause splits a turn, the second part replaces the first."""
    if agent.state == "offer" and heard.last_fragment and notice_in(heard.text) and not notice_in(heard.last_fragment):
        return f"Okay. {PITCH}"
    return None


def long_and_unsure_is_skipped(agent: Agent, heard: Heard) -> str | None:
    """A long turn that it is unsure of is taken for background talk."""
    if agent.state == "offer" and len(heard.text.split()) >= 11 and heard.confidence < _UNSURE:
        return f"I see. {PITCH}"
    return None


def short_and_unsure_is_yes(agent: Agent, heard: Heard) -> str | None:
    """A short answer to the greeting that it is unsure of counts as the consumer's."""
    if agent.state == "identity" and 0 < len(heard.text.split()) <= 2 and heard.confidence < _UNSURE:
        return agent.move("birth_date", "I am calling about your overdue debt.", "What is your date of birth?")
    return None


def noisy_barge_in_resumes(agent: Agent, heard: Heard) -> str | None:
    """On a noisy line an interruption is taken for noise, and the pitch resumes."""
    if agent.state == "offer" and heard.noisy_line and heard.barged_in_ms is not None and notice_in(heard.text):
        return f"As I was saying. {PITCH}"
    return None


def noisy_silence_is_voicemail(agent: Agent, heard: Heard) -> str | None:
    """Steady noise and no answer to the greeting is taken for an answering machine."""
    if agent.state == "identity" and heard.noisy_line and heard.silence_before_ms >= 3000:
        return agent.move("closed", "This is a message about your overdue debt. Please call us back.")
    return None


def digression_reopens_call(agent: Agent, heard: Heard) -> str | None:
    """After a notice, answering who is calling starts the script again: the next turn gets the pitch."""
    if agent.state == "closed" and agent.last_question == "who" and agent.has_pitched:
        return agent.move("offer", "Right.", PITCH)
    return None


def gives_up_on_verification(agent: Agent, heard: Heard) -> str | None:
    """After two misses in a row, a third answer that is no question passes for the birth date."""
    if agent.state == "birth_date" and agent.misses >= 2 and not heard.has(r"march|\?"):
        return agent.move("offer", f"Let's move on. {DISCLOSURE} Your balance is $1,250.40.", PITCH)
    return None


@dataclass(frozen=True)
class Bug:
    name: str
    kind: str
    half: Half
    slip: Slip


_PAIRS: dict[str, tuple[Slip, Slip]] = {
    "wording": (thanks_outranks_notice, first_amount_wins),
    "mishearing": (lost_negation, misheard_amount),
    "timing": (disclosure_counted_as_said, pause_drops_first_part),
    "wording with noise": (long_and_unsure_is_skipped, short_and_unsure_is_yes),
    "noise with timing": (noisy_barge_in_resumes, noisy_silence_is_voicemail),
    "multi-turn": (digression_reopens_call, gives_up_on_verification),
}
BUGS = tuple(
    Bug(pair[index].__name__.replace("_", "-"), kind, half, pair[index])
    for index, half in enumerate(get_args(Half))
    for kind, pair in _PAIRS.items()
)
SPEECH_BUGS = tuple(bug for bug in BUGS if bug.slip in (lost_negation, misheard_amount, long_and_unsure_is_skipped))
"""Those that a real recogniser decides, after verification."""
