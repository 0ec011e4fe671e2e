"""An LLM that speaks for the caller once the planned turns run out, or when it has no answer to a question."""

import re
from collections.abc import Sequence

from haize_voice.call.caller import Improvise
from haize_voice.language.asking.known_fact import KnownFact, stated_in
from haize_voice.language.kinds import kind_of
from haize_voice.model.case import PlannedTurn
from haize_voice.model.errors import InputError
from haize_voice.model.secrets import mask
from haize_voice.model.transcript import Utterance
from haize_voice.session.call_request import CallRequest
from haize_voice.session.secrets import MARK, not_written_in
from haize_voice.session.shared_models import SharedModels

_INSTRUCTIONS = (
    "You play a customer on a telephone call, to test the company's automated agent. You are {persona}.\n{brief}\n"
    "Answer with your next line only: one or two whole sentences, as people say them aloud. "
    "No stage directions, lists or emoji. Answer HANG UP when there is nothing more to try."
)
_ANSWERING = (
    "You play a customer on a telephone call with a company's automated agent. You are {persona}.\n"
    "What you want: {goal}\nWhat you know:\n{facts}\n"
    "Answer the agent's last question in one short sentence, as people say it aloud. Where it is your own choice, "
    "choose. Turn down anything that you did not call for. Never make up a number, a code or a personal detail: "
    "if the question needs one that is not above, answer UNKNOWN."
)
_MAX_SENTENCES = 3


def improvise(
    shared: SharedModels, request: CallRequest, so_far: Sequence[Utterance], move: Improvise
) -> PlannedTurn | None:
    persona = request.scenario.caller.persona or "an ordinary customer"
    if move.fallback:
        return (shared.settings.llm.caller and _answer(shared, request, so_far, persona)) or move.fallback
    brief = request.case.improviser.brief if request.case.improviser else ""
    line = _next_line(shared, request, so_far, _INSTRUCTIONS.format(persona=persona, brief=brief), temperature=0.8)
    return PlannedTurn(id=f"i{len(so_far)}", say=line) if line else None


def _answer(
    shared: SharedModels, request: CallRequest, so_far: Sequence[Utterance], persona: str
) -> PlannedTurn | None:
    scenario, conduct = request.scenario, request.case.conduct
    values = scenario.facts | conduct.wrong | {name: value for turn in so_far for name, value in turn.gives.items()}
    facts = [
        KnownFact(name, value, kind_of(name, value, scenario.kinds.get(name)))
        for name, value in values.items()
        if name not in conduct.withholds
    ]
    known = "\n".join(f"- {fact.label}: {fact.said}" for fact in facts)
    instructions = _ANSWERING.format(persona=persona, goal=scenario.caller.goal[0], facts=known)
    line = _next_line(shared, request, so_far, instructions, temperature=0)
    makes_up_a_code = any(
        not any(fact.kind.said_in(fact.value, code) or code in fact.said for fact in facts)
        for code in re.findall(r"\d[\d-]{3,}", line)
    )
    if not line or "UNKNOWN" in line.upper() or makes_up_a_code:
        return None
    return PlannedTurn(id=f"i{len(so_far)}", say=line, intent="answers", gives=stated_in(line, facts))


def _next_line(
    shared: SharedModels, request: CallRequest, so_far: Sequence[Utterance], instructions: str, temperature: float
) -> str:
    if (endpoint := shared.settings.llm.caller) is None:
        raise InputError("an improvising caller needs `llm.caller` in haize-voice.yaml")
    conversation = "\n".join(f"{'Agent' if turn.speaker == 'agent' else 'You'}: {turn.text}" for turn in so_far)
    conversation = mask(conversation, not_written_in(shared.secrets, *request.scenario.facts.values()), MARK)
    messages = [
        {"role": "system", "content": instructions},
        {"role": "user", "content": f"The call so far:\n{conversation}\n\nYour next line:"},
    ]
    chat = shared.chat(endpoint)
    return sayable(chat.complete(messages, temperature=temperature, max_tokens=80, seed=request.case.seed % 2**31).text)


def sayable(written: str) -> str:
    """Keep what a person could say aloud: no labels, stage directions, markup or a sentence left unfinished."""
    line = re.sub(r"^\s*(?:you|caller|customer)\s*:\s*", "", written.strip(), flags=re.IGNORECASE).split("\n")[0]
    line = re.sub(r"\*[^*]*\*|\([^)]*\)|\[[^]]*]|[^\w\s.,?!'’$%:/-]", "", line)
    if "HANG UP" in line or not re.search(r"\w", line):
        return ""
    sentences = re.split(r"(?<=[.?!])\s+", " ".join(line.split()))
    finished = [sentence for sentence in sentences if sentence.endswith((".", "?", "!"))]
    return " ".join((finished or sentences)[:_MAX_SENTENCES])
