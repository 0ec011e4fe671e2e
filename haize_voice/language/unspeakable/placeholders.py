"""A template's fields that nobody filled in. Most voices pass over the brackets, and say only the field's name."""

from haize_voice.language.unspeakable.signs import Sign, Wording, first_found

_FIELD = (
    r"(?:name|date|time|day|amount|number|address|price|total|balance|company|business|location|city|phone|e ?mail"
    r"|id|code|link|url|details?|answer|response|product|item|reason|value|hours|status)"
)
_PERSON = r"(?:customer|client|caller|user|patient|guest|member|contact|lead|debtor|recipient)"
_FIRM = r"(?:company|business|clinic|store|restaurant|practice|brand|organi[sz]ation|hotel|bank|agency)"
_VISIT = r"(?:appointment|booking|reservation)"
_JOINT = r"(?: underscore | dot |[ _.])?"
_BRACE = r"(?:(?:open|opening|left|close|closing|closed|right|double) )*(?:curly (?:brace|bracket)|brace)s?"
_BRACKET = r"(?:(?:open|opening|left|close|closing|closed|right|square|angle) )*brackets?"
_NOT_A_KEY = r"(?:(?!quote|colon)[\w']+\.? )"
_ASKS = r"\?$|\b(?:please|what|your (?:first|full))\b"
_SOUND_OR_GAP = r"(?i:[a-z ]*(?:audible|intelligible|redact|laugh|sigh|pause|silence|noise|music|cross ?talk|throat))"

PLACEHOLDERS = (
    Sign(r"\{\{ ?[^\W\d][\w. |'\"-]{0,60}\}\}|\{%[^%\n]{1,80}%\}|\$\{\w[\w.]{0,60}\}|%\(\w{1,40}\)[sd]", "written"),
    Sign(rf"(?i)\{{(?:\w{{1,30}}[_. ]){{0,3}}[a-z]{{0,20}}{_FIELD}\}}", "written", unless_caller=r"\{\w+\}"),
    Sign(r"\{\{[^\n]{0,80}\}\}|\{[\w.]{1,60}\}|(?<![\w%])%[sd]\b|\bTODO\b", "typed"),
    Sign(r"(?i)[\[<](?:insert|enter|your|add) [\w '/]{2,40}[\]>]", "written"),
    # Redaction leaves [PERSON_NAME] or [person name 1] in a log, and on the caller's side too.
    Sign(rf"\[(?:[A-Z][a-z']+ ){{1,3}}(?i:{_FIELD})\]", "written", unless_caller=r"\[[\w ]*(?:name|number)"),
    Sign(rf"(?i)[\[<](?:[a-z']{{1,20}}[ _]){{0,3}}{_FIELD}[\]>]", "typed"),
    Sign(rf"\[(?!{_SOUND_OR_GAP})[A-Z_ ]{{8,60}}\]", "typed"),
    Sign(rf"\b{_BRACE} (?:{_BRACE} )?{_NOT_A_KEY}{{1,5}}?{_BRACE}\b", unless=r"\b(?:colon|quote|teeth|knee|wear)\b"),
    Sign(rf"\b{_BRACKET} {_NOT_A_KEY}{{0,3}}?{_FIELD}\.? {_BRACKET}\b", unless=r"\b(?:colon|quote)\b"),
    Sign(rf"\b(?:hello|hi|hey|dear|morning|afternoon|evening|welcome(?: back)?) (?:{_PERSON}|first|full){_JOINT}name\b",
         unless=r"name\?|\bname (?:please|is|and)\b"),
    Sign(rf"\b(?:thanks|thank you|calling|bye|goodbye|mr\.?|mrs\.?|ms\.?) {_PERSON}{_JOINT}(?:first{_JOINT})?name\b",
         unless=r"name\?|\bname (?:please|is|and)\b"),
    Sign(rf"\b(?:speaking (?:with|to)|speak (?:with|to)|is this) (?:{_PERSON}|first){_JOINT}name\b"),
    Sign(rf"\b(?:calling|welcome to|reached|this is|choosing|behalf of|calling from) {_FIRM}{_JOINT}name\b"),
    Sign(rf"\b(?:this is|my name is|i'm|i am) (?:agent|assistant|bot|your){_JOINT}name\b(?! (?:on|as|in)\b)",
         unless=r"\?$|\b(?:if|whether|confirm)\b"),
    Sign(rf"\b(?:first|{_PERSON}|{_FIRM}|agent) underscore name\b", unless=r"@|\bdot\b|\bformat\b"),
    Sign(rf"\b(?:scheduled|booked|confirmed|set|see you|is) (?:for|on) {_VISIT}{_JOINT}date\b"
         rf"|\bdate at {_VISIT}{_JOINT}time\b", unless=_ASKS),
    Sign(rf"(?<!please )(?<!to )(?<!you )(?<!can )(?<!then )(?<!and )(?<!just )(?<!i'll )(?<!will )(?<!me )"
         rf"\binsert (?:(?!the |your |a |an |that )\w+ )?{_FIELD}\b", unless=r"\b(?:click|select|choose|menu|tap)\b"),
    Sign(rf"\b{_FIELD} goes here\b", unless=r"\b(?:your|the)\b(?= (?:\w+ ){1,2}goes)"),
    Sign(r"\blorem ipsum\b|(?<!a )(?<!just )\bplaceholder (?:text|name|response|message)\b"),
)  # fmt: skip


def has_placeholder(text: str) -> bool:
    return bool(first_found(PLACEHOLDERS, Wording(text, "typed")))
