"""Sides and names on held-out written calls. With --ner, a named-entity model is scored too, which needs PyTorch."""

import sys
from collections import Counter
from pathlib import Path

from haize_voice.files.transcripts import load_transcripts
from haize_voice.language.said_words import AskedDetail, SaidWords
from haize_voice.model.transcript import Transcript
from haize_voice.recordings.private_words import PrivateWords, without_possessive
from haize_voice.recordings.sides import CLEAR_MARGIN, agent_margin
from haize_voice.recordings.utterances import RecordedUtterance
from haize_voice.recordings.vocabulary import Vocabulary

CALLS = load_transcripts(Path(__file__).parent / "data" / "collections-held-out.jsonl")


def sides(call: Transcript) -> str:
    lead = agent_margin([RecordedUtterance(turn.speaker, ((0, 1),), turn.text) for turn in call.turns])
    return "refused" if abs(lead) < CLEAR_MARGIN else "right" if lead > 0 else "wrong"


def left_by_rules(call: Transcript, vocabulary: Vocabulary) -> list[str]:
    private, question, sentences = PrivateWords(vocabulary), AskedDetail(), []
    for turn in call.turns:
        question = question.after(turn.text) if turn.speaker == "agent" else question
        sentences.append(SaidWords(turn.text, question if turn.speaker == "caller" else None))
        private.learn(sentences[-1])
    return [word for said in sentences for word in private.labelled(said).split()]


def left_by_model(call: Transcript, model) -> list[str]:
    """As with the rules, a name found once is masked throughout the call."""
    found = {
        without_possessive(word)
        for turn in call.turns
        for entity in model(turn.text)
        for word in entity["word"].split()
    }
    return [word for turn in call.turns for word in turn.text.split() if without_possessive(word) not in found]


def debtor_words(words_of) -> int:
    return sum(
        without_possessive(word) in call.facts["debtor"].lower().split() for call in CALLS for word in words_of(call)
    )


if __name__ == "__main__":
    print("sides:", dict(Counter(map(sides, CALLS))))
    print("words of the debtor's name:", debtor_words(lambda call: " ".join(t.text for t in call.turns).split()))
    words = Vocabulary("small")
    print("left by the rules:", debtor_words(lambda call: left_by_rules(call, words)), flush=True)
    if "--ner" in sys.argv:
        from transformers import pipeline

        ner = pipeline("token-classification", "dslim/bert-base-NER", aggregation_strategy="max")
        print("left by dslim/bert-base-NER:", debtor_words(lambda call: left_by_model(call, ner)))
