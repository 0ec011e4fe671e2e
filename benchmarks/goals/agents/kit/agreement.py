"""Reads a yes or a no."""

from __future__ import annotations

from kit.words import (
    has,
    swap,
)

AGREE = (
    r"yes|yeah?|yep|yup|ya|yah|aye|sure|ok|okay|alright|all right|correct|right|exactly|absolutely|definitely|"
    r"certainly|of course|indeed|affirmative|perfect|great|fine|good|lovely|mhm|go ahead|go for it|go on|do it|"
    r"do that|please do|confirm(?:ed)?|proceed|(?:that|it) works|works for me|thats it|you got it|you bet|spot on|"
    r"thatll (?:do|work)|(?:book|place|send|submit) it|^please$|^(?:i do|it is|i would)$"
)
REFUSE = (
    r"no|nope|nah|not|dont|doesnt|isnt|wont|cant|didnt|never|wrong|incorrect|negative|stop|wait|hold|hang on|"
    r"pass|skip|without|nothing|mistake"
)
HEDGE = (
    r"maybe|perhaps|probably|possibly|i guess|i suppose|i think|not (?:\w+ )?(?:sure|certain)|unsure|dont know|dunno|"
    r"might|kind of|sort of|let me|think about|(?:have|need) to (?:check|ask)|depends|almost|mostly|i believe"
)
RESERVATION = (
    r"but|except|if|unless|as long as|provided|although|though|however|before|first|instead|actually|what|whats|how|"
    r"why|when|which|can you|could you|can i|can we|is it|is that|does|should be|later|make (?:it|that)|meant|spel\w+"
)


def yes_or_no(words: str) -> str | None:
    """Return "yes", "no", "unsure", or None if the words are no answer. Only a clear yes is a yes."""
    text = swap(r"no (?:problem|worries|changes?)|why not|not a problem|cant wait", "yes", words)
    text = (
        swap(r"(?<=\w )(?:nothing (?:else|to change)|no need to change anything)", "", text)
        if has("^(?:yes|yeah|yep)", text)
        else text
    )
    if has(HEDGE, text):
        return "unsure"
    if has("^(?:yes|yeah|yep)(?! no)", text) and has(REFUSE, text):
        return "unsure"
    if has(REFUSE, text) or (has(r"im (?:good|fine|ok|okay|all set|alright)$", text) and not has("yes|yeah", text)):
        return "no"
    if has(AGREE, swap(r"right (?:now|away)|good (?:morning|afternoon|evening)", "", text)):
        return "unsure" if has(RESERVATION, text) else "yes"
    return None
