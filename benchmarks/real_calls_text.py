"""Sides and names on held-out written calls. With --ner, a named-entity model is scored too, which needs PyTorch."""

import sys
from collections import Counter
from pathlib import Path

from haize_voice.files.transcripts import load_transcripts
from haize_voice.model.transcript import Transcript
from haize_voice.recordings.private_words import PrivateWords, stem
from haize_voice.recordings.sentence import AskedDetail, TimedSentence
from haize_voice.recordings.sides import CLEAR_LEAD, lead_of_agent
from haize_voice.recordings.utterances import RecordedUtterance
from haize_voice.recordings.vocabulary import Vocabulary

CALLS = load_transcripts(Path(__file__).parent / "data" / "collections-held-out.jsonl")


def sides(call: Transcript) -> str:
    lead = lead_of_agent([RecordedUtterance(turn.speaker, ((0, 1),), turn.text) for turn in call.turns])
    return "refused" if abs(lead) < CLEAR_LEAD else "right" if lead > 0 else "wrong"


def left_by_rules(call: Transcript, vocabulary: Vocabulary) -> list[str]:
    private, question, sentences = PrivateWords(vocabulary), AskedDetail(), []
    for turn in call.turns:
        question = question.after(turn.text) if turn.speaker == "agent" else question
        sentences.append(TimedSentence(turn.text, question if turn.speaker == "caller" else None))
        private.learn(sentences[-1])
    return [word for said in sentences for word in private.labelled(said).split()]


def left_by_model(call: Transcript, model) -> list[str]:
    """As with the rules, a name found once is masked throughout the call."""
    found = {stem(word) for turn in call.turns for entity in model(turn.text) for word in entity["word"].split()}
    return [word for turn in call.turns for word in turn.text.split() if stem(word) not in found]


def debtor_words(words_of) -> int:
    return sum(stem(word) in call.facts["debtor"].lower().split() for call in CALLS for word in words_of(call))


if __name__ == "__main__":
    print("sides:", dict(Counter(map(sides, CALLS))))
    print("words of the debtor's name:", debtor_words(lambda call: " ".join(t.text for t in call.turns).split()))
    words = Vocabulary("small")
    print("left by the rules:", debtor_words(lambda call: left_by_rules(call, words)), flush=True)
    if "--ner" in sys.argv:
        from transformers import pipeline

        ner = pipeline("token-classification", "dslim/bert-base-NER", aggregation_strategy="max")
        print("left by dslim/bert-base-NER:", debtor_words(lambda call: left_by_model(call, ner)))
