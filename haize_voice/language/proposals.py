"""Tells what an agent only proposes to do, in a reply that ends by asking for a yes."""

import re
from collections.abc import Sequence

from haize_voice.language.plain_words import plain_words
from haize_voice.language.sentences import is_question
from haize_voice.language.task_words import actions_named, announcement_in, asks_to_go_ahead

_ASKS_IF_RIGHT = re.compile(
    r"\b(?:(?:is|does|would|will) (?:that|this|it|everything)(?: all)?(?: sound| look| be)?"
    r" (?:right|correct|good|okay|all right|alright|fine|work|suit|what you (?:want|would like))"
    r"|(?:have|get|got) (?:that|this|it) right|are you (?:sure|happy|okay)|(?:like|want) to (?:proceed|go ahead)"
    r"|(?:can|could|do) you (?:please )?confirm(?: that| this)?$)"
)
_TAG = re.compile(r"(?:^|, )(?:sounds? |all )?(?:right|correct|good|ok|okay|all right|alright|yes)\?$", re.IGNORECASE)
_ASKS_FOR_A_YES = re.compile(r"\b(?:say yes|yes or no|need an? (?:\w+ )?yes)\b|^please confirm\b")
_OFFERS_MORE = re.compile(r"\b(?:also|too|as well|else|another)\b")
_LIES_AHEAD = re.compile(r"\b(?:will|would|going to|about to|let me|(?:i am|we are) \w+ing(?!.*\bnow\b))\b")


def proposals_in(reply: Sequence[str]) -> set[str]:
    """Of a reply's sentences, those like the first of "I'll cancel it. Shall I go ahead?"."""
    if not reply or not _asks_for_a_yes(reply[-1], " ".join(reply[:-1])):
        return set()
    return {one for one in reply if _LIES_AHEAD.search(plain_words(one)) and not _is_done(one)}


def _asks_for_a_yes(last: str, before: str) -> bool:
    """ "Shall I book you another?" asks about something else, and leaves the cancellation before it standing."""
    plain = plain_words(last)
    if _OFFERS_MORE.search(plain) and before:
        return False
    if asks_to_go_ahead(last):
        named = actions_named(last)
        return not (named and before) or bool(named & actions_named(before) or re.search(r" (?:it|that|this)\b", plain))
    return bool(
        _ASKS_FOR_A_YES.search(plain) or _TAG.search(last) or (is_question(last) and _ASKS_IF_RIGHT.search(plain))
    )


def _is_done(sentence: str) -> bool:
    done = announcement_in(sentence.rstrip("?") + ".")
    return done is not None and done.form != "ongoing"
