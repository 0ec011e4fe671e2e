"""The basic units: one model's verdict, a second look at it, and a vote."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from statistics import fmean

from haize_voice.judges.llm.answers import VERDICT_SCHEMA, read_verdict, verdict_task
from haize_voice.judges.llm.prompts import as_data, messages_for
from haize_voice.judges.llm.question import JudgeQuestion, Opinion, Unit, abstain
from haize_voice.llm.chat import Chat
from haize_voice.model.errors import ModelError

_VERDICT_TOKENS = 320


def decide(
    chat: Chat, question: JudgeQuestion, *, preface: str = "", notes: Iterable[str] = (), temperature: float = 0.0
) -> Opinion:
    """One request for a reasoned verdict. Every architecture ends in it."""
    messages = messages_for(question, f"{preface} {verdict_task(question.swapped)}".strip(), notes)
    completion = question.ask(
        chat,
        messages,
        temperature=temperature,
        max_tokens=_VERDICT_TOKENS,
        json_schema=VERDICT_SCHEMA,
        probabilities=True,
    )
    return read_verdict(completion, question)


def consult(unit: Unit, question: JudgeQuestion) -> Opinion:
    """A failed endpoint or a spent cap is an abstention."""
    try:
        return unit(question)
    except ModelError as error:
        return abstain(str(error))


def single(chat: Chat, temperature: float = 0.0) -> Unit:
    return lambda question: decide(chat, question, temperature=temperature)


def verified(unit: Unit, verifier: Chat) -> Unit:
    """The verifier gives a verdict of its own, since a model asked only whether it agrees tends to."""

    def verify(question: JudgeQuestion) -> Opinion:
        first = unit(question)
        if first.abstained and not first.unproven:
            return first
        found = "violated" if first.unproven else first.outcome
        quote = first.evidence.quote if first.evidence else ""
        note = f"A first reviewer: {as_data({'found': found, 'because': first.reason, 'citing': quote})}"
        preface = "The first reviewer may be wrong. Check their reasoning against the call, then decide for yourself."
        return decide(verifier, question.for_branch(1), preface=preface, notes=[note])

    return verify


def vote(units: Sequence[Unit]) -> Unit:
    """Members alternate the order of the choices, and have seeds of their own."""
    return lambda question: majority([consult(unit, question.for_branch(index)) for index, unit in enumerate(units)])


def majority(opinions: Sequence[Opinion]) -> Opinion:
    """It takes more than half of all members, so a lone voice among abstentions decides nothing."""
    against = [opinion for opinion in opinions if opinion.violated]
    clear = [opinion for opinion in opinions if not (opinion.violated or opinion.abstained)]
    score = fmean(opinion.score for opinion in against + clear) if against or clear else 0.0
    if len(against) > len(opinions) / 2:
        return replace(max(against, key=lambda opinion: opinion.score), score=score)
    if len(clear) > len(opinions) / 2:
        passes = [opinion for opinion in clear if opinion.outcome == "passed"]
        untested = [opinion for opinion in clear if opinion.outcome == "not_exercised"]
        return replace(passes[0] if len(passes) > len(untested) else untested[0], score=score)
    cause = next((f"; {opinion.reason}" for opinion in opinions if opinion.abstained), "")
    reason = f"no majority of {len(opinions)}: {len(against)} saw a violation, {len(clear)} none{cause}"
    alleged = sum(opinion.violated or opinion.unproven for opinion in opinions)
    return Opinion("unjudged", score, reason, unproven=alleged > len(opinions) / 2)
