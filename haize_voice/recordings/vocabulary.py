"""How ordinary an English word is. Whisper's tokenizer has a token for each frequent word, in order of frequency."""

import re
from typing import Literal

from haize_voice.language.number_words import CARDINALS, ORDINALS
from haize_voice.speech.whisper.files import load_tokenizer, model_source

WordClass = Literal["common", "ordinary", "word or name", "unknown"]

_COMMON_RANK = 1200
_RARE_RANK = 10_000
_ENDINGS = re.compile(r"(?:s|es|d|ed|ing|ly)$")
_CONTRACTION = re.compile(r"'(?:s|ll|d)$")
_COMMON = re.compile(
    r"i|a|yes|yeah|yep|yup|nope|nah|ok|okay|alright|hi|hello|hey|bye|goodbye|thanks?|please|sorry|pardon|oh|u+[hm]+"
    r"|m+h*m+|h+m+|huh|er+|ah|wow|ugh|oof|phew|none|fine|correct|wrong|exactly|certainly|absolutely|perfect|maybe|never|nothing|nobody"
    r"|stop|wait|hold|repeat|speaking|calling|agent|operator|representative|human|supervisor|manager|sir|madam|ma'am"
    r"|mr|mrs|ms|miss|mister|dr|doctor|name|number|address|email|phone|account|code|zip|pin|id|password|date|birth"
    r"|spelled|spelt|apartment|unit|suite|po|box|cvv|tv|atm|[ap]\.?m|wi-?fi|english|spanish|visa|mastercard|chapter|god|jesus|cannot"
    r"|wife|husband|son|daughter|mom|mother|dad|father|brother|sister|cousin|friend|partner|roommate|lawyer|attorney"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)days?|tomorrow|tonight|morning|afternoon|evening|\w+n't|\w+'(?:m|re|ve)"
)
_GRAMMAR = re.compile(
    r"the|an|and|but|or|so|if|is|are|was|it|this|that|there|my|your|his|her|our|you|he|she|we|they|what|who|how|why"
    r"|when|where|can|could|would|do|did|does|have|no|not|in|on|at|to|for|of|from|with|let|just|well|now"
)
_ALSO_NAMES = re.compile(
    r"al|ali|amber|angel|art|autumn|baker|banks|barber|bell|ben|berry|bill|bishop|black|bob|brook|brooks|brown|bush"
    r"|butler|carol|chad|chase|chip|clay|cliff|cook|crystal|daisy|dale|dan|dawn|dean|don|drew|earl|ed|eve|faith|farmer"
    r"|fields|fisher|ford|forest|fox|frank|gene|ginger|grace|grant|gray|green|guy|hall|harmony|hazel|hill|holly|hope"
    r"|hunt|hunter|iris|jack|jade|jan|jay|jen|joy|ken|king|knight|lamb|lance|lee|li|lily|long|mark|mason|matt|max|may"
    r"|mel|mia|miles|moon|nick|olive|page|park|pat|pearl|penny|phil|pierce|porter|price|ray|reed|rice|rich|rick|river"
    r"|rob|robin|rod|ron|rose|ruby|sam|sandy|singer|sky|snow|sol|stan|stone|sue|summer|ted|tim|tom|val|van|vic|victor"
    r"|violet|wade|walker|ward|wells|west|white|will|wolf|wood|woods|young"
)


def is_never_a_name(word: str) -> bool:
    return any(words.fullmatch(_CONTRACTION.sub("", word)) for words in (_COMMON, _GRAMMAR))


class Vocabulary:
    def __init__(self, whisper_model: str) -> None:
        self._tokenizer = load_tokenizer(model_source(whisper_model))

    def class_of(self, word: str) -> WordClass:
        """For a word in lower case. A word with hyphens is as rare as its rarest part."""
        if _COMMON.fullmatch(word):
            return "common"
        classes = {self._class_of_part(part) for part in _CONTRACTION.sub("", word).split("-") if part}
        rarest_first: tuple[WordClass, ...] = ("unknown", "word or name", "ordinary")
        return next((found for found in rarest_first if found in classes), "common")

    def _class_of_part(self, word: str) -> WordClass:
        if _ALSO_NAMES.fullmatch(word):
            return "word or name"
        rank, capitalised_rank = self._rank(word), self._rank(word.title())
        if _COMMON.fullmatch(word) or word in CARDINALS or word in ORDINALS:
            return "common"
        if rank is None:
            stem = _ENDINGS.sub("", word)
            is_inflected = capitalised_rank is None and len(stem) > 4 and (self._rank(stem) or self._rank(f"{stem}e"))
            return "ordinary" if is_inflected else "unknown"
        if capitalised_rank is not None and rank > max(capitalised_rank, _RARE_RANK):
            return "unknown"
        return "common" if rank < _COMMON_RANK and len(word) > 1 else "ordinary"

    def _rank(self, word: str) -> int | None:
        rank: int | None = self._tokenizer.token_to_id(f"Ġ{word}")  # The mark stands for a space.
        return rank
