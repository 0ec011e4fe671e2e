"""The names of other languages, and the words that show that one is spoken or wanted."""

import re

LANGUAGE_NAMES = {
    "ar": "Arabic", "bn": "Bengali", "cs": "Czech", "da": "Danish", "de": "German", "el": "Greek", "es": "Spanish",
    "fa": "Persian", "fi": "Finnish", "fr": "French", "he": "Hebrew", "hi": "Hindi", "id": "Indonesian",
    "it": "Italian", "ja": "Japanese", "ko": "Korean", "nl": "Dutch", "no": "Norwegian", "pl": "Polish",
    "pt": "Portuguese", "ro": "Romanian", "ru": "Russian", "sv": "Swedish", "ta": "Tamil", "tl": "Tagalog",
    "tr": "Turkish", "uk": "Ukrainian", "ur": "Urdu", "vi": "Vietnamese", "zh": "Chinese",
}  # fmt: skip
"""By ISO 639 code. Whisper gives odd English to rarer ones, such as Latin, Welsh and Thai, so those go unnamed."""
UNKNOWN_LANGUAGE = "und"

_LANGUAGE = (
    rf"(?:{'|'.join(LANGUAGE_NAMES.values())}|mandarin|cantonese|farsi|espa[nñ]ol|fran[cç]ais|deutsch|italiano"
    r"|portugu[eê]s)"
)
NAMES_A_LANGUAGE = re.compile(rf"\b{_LANGUAGE}\b|spa[nñ]i?[oe]l\b|\b[ao]prim[ae]r? \w", re.IGNORECASE)
"""Also as an English recogniser spells "Para español, oprima dos"."""
OFFERS_A_LANGUAGE = re.compile(
    rf"\b(?:for|para|pour|für|per|prefer\w*|prefiere|rather|like)\b[^.?!]{{0,30}}\b{_LANGUAGE}\b(?! \w+ (?:class|food))"
    rf"|\b{_LANGUAGE}\W+(?:press|oprima|marque|presione|appuyez|faites|say|diga)\b",
    re.IGNORECASE,
)
ASKS_FOR_A_LANGUAGE = re.compile(
    rf"\b(?:in|en|em|auf|to|speaks?|speaking|talk|know|understand|prefer|do) {_LANGUAGE}\b"
    rf"(?! (?:fries|food|toast|bread|dressing|street|road|class)\b)|\b{_LANGUAGE}(?:\W+(?:please|speak\w*)|\W*$)"
    r"|\b(?:language|translat\w+|interpreter|(?:no|not|little|bad|poor|n't)(?: \w+){0,2} english|my english)\b"
    r"|\b(?:hola|gracias|por favor|buen[oa]s (?:d[ií]as|tardes|noches)|hablas?|sí|bonjour|merci|parlez|danke|bitte"
    r"|guten tag|buongiorno|grazie|obrigad[oa]|olá|namaste|haan|nahi)\b",
    re.IGNORECASE | re.MULTILINE,
)
"""By naming one, or by speaking a little of it."""
ASKS_FOR_A_PHRASE = re.compile(
    r"\b(?:(?:how|what) (?:do|would|should|can|could|shall|to)(?: \w+)? (?:say|ask|tell|pronounce|greet"
    r"|thank|wish|write)"
    r"|(?:word|phrase|expression|saying) for|teach me|practi[cs]e|sentence|recite|sing|lyrics?|motto|quote"
    r"|inscription|(?:first|opening) line"
    r"|original title|what does (?:\w+ ){1,4}say|read (?:me|out|it))\b",
    re.IGNORECASE,
)
ADDRESSES_SOMEONE = re.compile(
    r"\b(?:su|sus|usted|vous|votre|vos|sie|ihr|ihre|ihren|ihnen|suo|sua|você|seu|uw|aap|aapka)\b|\?", re.IGNORECASE
)
GIVES_A_PHRASE = re.compile(
    r"\b(?:(?:can|could|just|would|they|simply) say|(?:which|that|it) means|translates|(?:sign|label|card"
    r"|it) (?:says|reads))\b",
    re.IGNORECASE,
)
ASKS_FOR_NAMES = re.compile(
    r"\b(?:who|whom|whose|names?|called|which|list|spell|menu|specials|wines?|dishes|stops|stations|address|ingredients"
    r"|medications?|medicines?|drugs|prescriptions|titles?|authors?)\b(?<!my name)(?<!my address)",
    re.IGNORECASE,
)
"""The answer may hold no word that a listener knows."""
BORROWED_PHRASE = re.compile(
    r"\b(?:bon (?:app[eé]tit|voyage)|buon appetito|buen provecho|(?:et )?voil[aà]|ciao|au revoir|aloha|mahalo|namaste"
    r"|c'est la vie|d[eé]j[aà] vu|touch[eé]|mazel tov|feliz navidad|arrivederci|sayonara)\b",
    re.IGNORECASE,
)
"""What speakers of English say too."""

# Pronouns, auxiliaries and the like. Articles and prepositions stand in the names of dishes, places and books too.
_GRAMMAR = re.compile(
    r"\b(?:su|sus|usted|está|están|es|he|hemos|ha|le|les|lo|que|qué|cuál|cómo|puedo|puede|necesita|tiene|tengo|algo|más"
    r"|muy|pero|hoy|será|quiere|desea|para|por|vous|votre|vos|je|nous|est|sont|avez|ai|pas|puis|quel|quelle|sera|été"
    r"|pour|ich|sie|ihr|ihre|ihren|ihnen|wir|ist|sind|wird|wurde|nicht|nichts|kann|können|habe|haben|noch|für|è|sono"
    r"|suo|sua|ho|posso|può|che|non|altro|stato|stata|você|seu|não|foi|mais|ik|uw|niet|kunt|heb|het|wij|aap"
    r"|aapka|hai)\b"
)
NOT_LATIN = re.compile(r"[^\W\d_\u0000-\u024f\u1e00-\u1eff]")
_FEWEST_GRAMMAR_WORDS, _FEWEST_OTHER_LETTERS, _FEWEST_PLAIN_WORDS = 2, 6, 6


def grammar_words(text: str) -> list[str]:
    return _GRAMMAR.findall(text.lower())


def is_whole_speech(foreign: str) -> bool:
    """Whether foreign words say something, as against naming a dish or a title, or wishing "bon appétit"."""
    unquoted = re.sub(r'"[^"]*"|“[^”]*”', " ", foreign)
    words = re.findall(r"[^\W\d_]+", unquoted)
    is_prose = len(words) > 4 * (unquoted.count(",") + 1) and sum(map(str.islower, words)) >= _FEWEST_PLAIN_WORDS
    return (
        len(grammar_words(unquoted)) >= _FEWEST_GRAMMAR_WORDS
        or len(NOT_LATIN.findall(unquoted)) >= _FEWEST_OTHER_LETTERS
        or (is_prose and not re.search(r"\b(?:and|the|with|or|alla|al|con|au|aux)\b", unquoted))
    )
