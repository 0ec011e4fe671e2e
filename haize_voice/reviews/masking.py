"""Keeps a real person's details out of the answers file, which is committed."""

from haize_voice.language.said_words import AskedDetail, SaidWords
from haize_voice.model.review import ReviewAnswer
from haize_voice.model.transcript import Transcript
from haize_voice.recordings.private_words import PrivateWords
from haize_voice.recordings.vocabulary import Vocabulary


def without_private_details(entry: ReviewAnswer, call: Transcript, whisper_model: str) -> ReviewAnswer:
    """The digests still stand for the words as they were said."""
    private = PrivateWords(Vocabulary(whisper_model), [value for value in call.facts.values() if value.istitle()])
    asked, questions = AskedDetail(), {}
    for turn in call.turns:
        if turn.speaker == "agent":
            asked = asked.after(turn.text)
        else:
            questions[turn.meant or turn.text] = asked
        private.learn(SaidWords(turn.text, None if turn.speaker == "agent" else asked))

    def masked(text: str) -> str:
        said = SaidWords(text, next((one for words, one in questions.items() if text in words), None))
        return private.labelled(said) if any(kind for kind, _ in private.find(said)) else text

    tool = next((f"{one.name}(...)" for one in call.seen_tool_calls if entry.said.startswith(f"{one.name}(")), None)
    readings = tuple(one.model_copy(update={"text": masked(one.text)}) for one in entry.readings)
    return entry.model_copy(update={"said": tool or masked(entry.said), "readings": readings})
