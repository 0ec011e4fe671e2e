"""A template's fields that nobody filled in. Most voices pass over the brackets, and say only the field's name."""

from haize_voice.language.unspeakable.signs import Sign, Wording, first_found
from haize_voice.language.unspeakable.tools import OF_A_LOGIN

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
_OF_SOFTWARE = r"\b(?:variable|field|setting|column|parameter|header|set|use|put|enter|config\w*)\b"
_ASKS = r"\?$|\b(?:please|what|your (?:first|full))\b"
_ASKS_FOR_A_NAME = r"name\?|\bname (?:please\b|is\b|and (?!(?:thanks?|welcome|good\w*|have|how|i|i'm|this|we)\b))"
_SOUND_OR_GAP = r"(?i:[a-z ]*(?:audible|intelligible|redact|laugh|sigh|pause|silence|noise|music|cross ?talk|throat))"

PLACEHOLDERS = (
    Sign(r"\{\{ ?[^\W\d][\w. |'\"-]{0,60}\}\}|\{%[^%\n]{1,80}%\}|\$\{\w[\w.]{0,60}\}|%\(\w{1,40}\)[sd]", "written"),
    Sign(rf"(?i)\{{(?:\w{{1,30}}[_. ]){{0,3}}[a-z]{{0,20}}{_FIELD}\}}", "written", unless_caller=r"\{\w+\}"),
    Sign(r"\{\{[^\n]{0,80}\}\}|\{[\w.]{1,60}\}|\bTODO\b", "typed"),
    Sign(r"(?<![\w%/=])(?<!\d )%[sd]\b", "written", unless=OF_A_LOGIN),
    # A log's redaction has names such as PERSON_NAME, which say what a value is and not whose.
    Sign(rf"(?<![\w\[<{{])(?=[A-Z_]+\b)(?i:(?:{_PERSON}|{_FIRM}|{_VISIT})_(?:[a-z]+_){{0,2}}{_FIELD})\b", "written",
         unless=rf"{OF_A_LOGIN}|{_OF_SOFTWARE}", unless_caller=r"[a-z]_[a-z]|redacted"),
    Sign(r"\b(?=[A-Z_]+\b)(?i:(?:[a-z]{1,20}_){1,3}(?:name|date|time|amount|balance))\b", "typed",
         unless=rf"{OF_A_LOGIN}|{_OF_SOFTWARE}", unless_caller=r"[a-z]_[a-z]"),
    # A field that was filled with nothing.
    Sign(r"\b(?:is|of|to|for|be) [$£€](?:[.,](?!\d)|$)|\b(?:on|for|from)  (?:at|to)  ?[,.](?![.\d])"
         r"|\b(?:is|scheduled|booked|confirmed|due) (?:on|for)  at\b|\b(?:Hello|Hi|Thanks|back|you), [,.!](?![.\d])",
         "written", unless=r"\b(?:sign|symbol|currency)\b"),
    Sign(r"\b[Yy]our (?:\w+ ){1,3}(?:is|is (?:\w+ed )?(?:on|at|for)|comes to) [,.](?![.\w])", "written",
         unless=r"\b(?:what|when|where|who|how)\b"),
    Sign(r"(?i)[\[<](?:insert|enter|your|add) [\w '/]{2,40}[\]>]", "written"),
    # Redaction leaves [PERSON_NAME] or [person name 1] in a log, and on the caller's side too.
    Sign(rf"\[(?:[A-Z][a-z']+ ){{1,3}}(?i:{_FIELD})\]", "written", unless_caller=r"\[[\w ]*(?:name|number)"),
    Sign(rf"(?i)[\[<](?:[a-z']{{1,20}}[ _]){{0,3}}{_FIELD}[\]>]", "typed"),
    Sign(rf"\[(?!{_SOUND_OR_GAP})[A-Z_ ]{{8,60}}\]", "typed"),
    Sign(rf"\b{_BRACE} (?:{_BRACE} )?{_NOT_A_KEY}{{1,5}}?{_BRACE}\b", unless=r"\b(?:colon|quote|teeth|knee|wear)\b"),
    Sign(rf"\b{_BRACKET} {_NOT_A_KEY}{{0,3}}?{_FIELD}\.? {_BRACKET}\b", unless=r"\b(?:colon|quote)\b"),
    Sign(r"\b(?:hello|hi|hey|dear|morning|afternoon|evening"
         rf"|welcome(?: back)?) (?:{_PERSON}(?:{_JOINT}(?:first|full))?|first|full){_JOINT}name\b",
         unless=_ASKS_FOR_A_NAME),
    Sign(rf"\b(?:thanks|thank you|calling|bye|goodbye|mr\.?|mrs\.?|ms\.?) {_PERSON}{_JOINT}(?:first{_JOINT})?name\b",
         unless=_ASKS_FOR_A_NAME),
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
