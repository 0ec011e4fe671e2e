"""The words of a call that are never a name, and the ordinary words that may be one."""

import re

CONTRACTION = re.compile(r"'(?:s|ll|d)$")
COMMON = re.compile(
    r"i|a|yes|yeah|yep|yup|nope|nah|ok|okay|alright|hi|hello|hey|bye|goodbye|thanks?|please|sorry|pardon|oh|u+[hm]+"
    r"|m+h*m+|h+m+|huh|er+|ah|wow|ugh|oof|phew|none|fine|correct|wrong|exactly|certainly|absolutely|perfect|maybe|never|nothing|nobody"
    r"|stop|wait|hold|repeat|speaking|calling|agent|operator|representative|human|supervisor|manager|sir|madam|ma'am"
    r"|mr|mrs|ms|miss|mister|dr|doctor|name|number|address|email|phone|account|code|zip|pin|id|password|date|birth"
    r"|spelled|spelt|apartment|unit|suite|po|box|cvv|tv|atm|[ap]\.?m|wi-?fi|english|spanish|visa|mastercard|chapter|god|jesus|cannot"
    r"|wife|husband|son|daughter|mom|mother|dad|father|brother|sister|cousin|friend|partner|roommate|lawyer|attorney"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)days?|tomorrow|tonight|morning|afternoon|evening|\w+n't|\w+'(?:m|re|ve)"
)
GRAMMAR = re.compile(
    r"the|an|and|but|or|so|if|is|are|was|it|this|that|there|my|your|his|her|our|you|he|she|we|they|what|who|how|why"
    r"|when|where|can|could|would|do|did|does|have|no|not|in|on|at|to|for|of|from|with|let|just|well|now"
)
ALSO_NAMES = re.compile(
    r"al|ali|amber|angel|art|autumn|baker|banks|barber|bell|ben|berry|bill|bishop|black|bob|brook|brooks|brown|bush"
    r"|butler|carol|chad|chase|chip|clay|cliff|cook|crystal|daisy|dale|dan|dawn|dean|don|drew|earl|ed|eve|faith|farmer"
    r"|fields|fisher|ford|forest|fox|frank|gene|ginger|grace|grant|gray|green|guy|hall|harmony|hazel|hill|holly|hope"
    r"|hunt|hunter|iris|jack|jade|jan|jay|jen|joy|ken|king|knight|lamb|lance|lee|li|lily|long|mark|mason|matt|max|may"
    r"|mel|mia|miles|moon|nick|olive|page|park|pat|pearl|penny|phil|pierce|porter|price|ray|reed|rice|rich|rick|river"
    r"|rob|robin|rod|ron|rose|ruby|sam|sandy|singer|sky|snow|sol|stan|stone|sue|summer|ted|tim|tom|val|van|vic|victor"
    r"|violet|wade|walker|ward|wells|west|white|will|wolf|wood|woods|young"
)


def is_never_a_name(word: str) -> bool:
    return any(words.fullmatch(CONTRACTION.sub("", word)) for words in (COMMON, GRAMMAR))
