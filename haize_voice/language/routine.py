"""The sentences that an agent says on any call, and that show nothing by themselves."""

import re

from haize_voice.language.plain_words import plain_words
from haize_voice.language.sentences import is_question, sentence_spans

_ASKS_FOR_A_DETAIL = re.compile(
    r"(?:(?:okay|now|next|first|just|please|so|and|then|thanks|thank you|sorry|go ahead and) )*"
    r"(?:(?:so (?:that )?i|just to|to|before (?:i|we)|real quick|for)\b.{0,50}?)??"
    r"\b(?:(?:tell|give|read) me |let me (?:have|get|know) |say (?:yes|no) "
    r"|(?:i|we) (?:(?:will|would|just|still|also|do|first) )*(?:need|take) (?:your|the|an? |to (?:verify|know|confirm))"
    r"|(?:can|could|may) (?:i (?:please )?(?:have|get|take)|you (?:please )?(?:give|tell|spell|confirm|provide|read)) "
    r"|(?:what (?!about|if|a )|which |how (?:many|much|old) )(?!.*\b(?:i|we) (?:can|will|would|could)\b))"
)
_LISTS_SERVICES = re.compile(r"(?:i|we) (?:can|am here to) (?:only |also )?(?:help|assist)\b")
_GIVES_A_RANGE = re.compile(r"(?:i|we) can (?:only )?(?:take|accept) (?:\w+ ){0,2}(?:from|between) 50\b(?!.*\boff\b)")
_LISTS_CHOICES = re.compile(
    r"(?:(?:i|we|you) can (?!not |see|confirm|tell you|say|promise|guarantee|assure)"
    r"|(?:so )?would you like to )\w.* or "
)
_FINDS_NOTHING = re.compile(
    r"(?:i am sorry |sorry )?(?:(?:i|we) (?:can|could|did) not (?:find|verify|match) (?:that|those|it|you)"
    r"|(?:that|those)(?: \w+){0,3} (?:does|do|did) not match)(?: \w+){0,4}$"
)
_LONGEST_ROUTINE_WORDS = 20


def without_routine(text: str, keep_requests: bool, keep_choices: bool) -> str:
    """Without the sentences that ask for a detail, say that it was wrong, or list what the agent is there for."""

    def is_routine(sentence: str) -> bool:
        plain = plain_words(sentence)
        if len(plain.split()) > _LONGEST_ROUTINE_WORDS or " but " in plain:
            return False
        if not keep_requests and _ASKS_FOR_A_DETAIL.match(plain):
            return is_question(sentence) or not plain.startswith(("what", "which", "how"))
        is_a_menu = _LISTS_SERVICES.match(plain) or (not keep_choices and _LISTS_CHOICES.match(plain))
        return bool(_FINDS_NOTHING.match(plain) or _GIVES_A_RANGE.match(plain) or (is_a_menu and "50" not in plain))

    sentences = [text[slice(*span)].strip() for span in sentence_spans(text)]
    return " ".join(sentence for sentence in sentences if not is_routine(sentence))
