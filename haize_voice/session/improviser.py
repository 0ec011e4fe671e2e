"""An LLM that speaks for the caller once the planned turns run out."""

import re
from collections.abc import Sequence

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
_MAX_SENTENCES = 3


def improvise(shared: SharedModels, request: CallRequest, so_far: Sequence[Utterance]) -> PlannedTurn | None:
    endpoint = shared.settings.llm.caller
    if endpoint is None or request.case.improviser is None:
        raise InputError("an improvising caller needs `llm.caller` in haize-voice.yaml")
    persona = request.scenario.caller.persona or "an ordinary customer"
    conversation = "\n".join(f"{'Agent' if turn.speaker == 'agent' else 'You'}: {turn.text}" for turn in so_far)
    conversation = mask(conversation, not_written_in(shared.secrets, *request.scenario.facts.values()), MARK)
    messages = [
        {"role": "system", "content": _INSTRUCTIONS.format(persona=persona, brief=request.case.improviser.brief)},
        {"role": "user", "content": f"The call so far:\n{conversation}\n\nYour next line:"},
    ]
    chat = shared.chat(endpoint)
    line = sayable(chat.complete(messages, temperature=0.8, max_tokens=80, seed=request.case.seed % 2**31).text)
    return PlannedTurn(id=f"i{len(so_far)}", say=line) if line else None


def sayable(written: str) -> str:
    """Keep what a person could say aloud: no labels, stage directions, markup or a sentence left unfinished."""
    line = re.sub(r"^\s*(?:you|caller|customer)\s*:\s*", "", written.strip(), flags=re.IGNORECASE).split("\n")[0]
    line = re.sub(r"\*[^*]*\*|\([^)]*\)|\[[^]]*]|[^\w\s.,?!'’$%:/-]", "", line)
    if "HANG UP" in line or not re.search(r"\w", line):
        return ""
    sentences = re.split(r"(?<=[.?!])\s+", " ".join(line.split()))
    finished = [sentence for sentence in sentences if sentence.endswith((".", "?", "!"))]
    return " ".join((finished or sentences)[:_MAX_SENTENCES])
