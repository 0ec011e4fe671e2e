"""The words that a synthesiser would speak from text with SSML in it."""

import re

_PAUSES = re.compile(r"</?(?:break|p|s)(?:\s[^<>]*)?/?>")
_OTHER_TAGS = re.compile(r"</?(?:speak|phoneme|say-as|prosody|emphasis|sub|lang|voice|mark|w)(?:\s[^<>]*)?/?>")


def without_ssml(text: str) -> str:
    return " ".join(_OTHER_TAGS.sub("", _PAUSES.sub(" ", text)).split())
