"""Code and data: JSON, a query, a model's own tokens, or a program's word for nothing."""

import re

from haize_voice.language.unspeakable.signs import Sign
from haize_voice.language.unspeakable.tools import OF_A_LOGIN, OF_AN_ADDRESS

_ONLY_DATA = re.compile(
    r"""[\[\s]*\{\s*(?:["'].*)?\}[\]\s]*|<(?:!DOCTYPE|\?xml|html).*|\[object \w+\]|null|undefined|NaN|None"""
    r"|(?:Traceback \(|[\w.]+(?:Error|Exception)[:(]).*",
    re.DOTALL,
)
_OF_TYPING = r"\b(?:type|enter|press|keys?|keyboard|characters?|symbols?|password|allowed|contains?|spel+\w*)\b"
_IS_SPELT = rf"{OF_AN_ADDRESS}|{OF_A_LOGIN}|{_OF_TYPING}|\be ?mail|\b[a-z] [a-z] [a-z]\b"
_FLAG = r"(?:success|ok|okay|available|confirmed|valid|verified|found|eligible|active|paid|error|in stock|refundable)"
_WRITES_CODE = r"\b(?:code|coding|program\w*|script|sql|query|json|api|javascript|python|database|field|variable)\b"

CODE = (
    Sign(r"""[{,]\s{0,20}["'][\w -]{1,40}["'] ?: ?(?:["'\[{\d-]|true|false|null|True|False|None)""", "written"),
    Sign(r"\{ ?\w{1,40}: ?[^{}\n]{1,200}\}|\[object \w+\]|<[\w.]{1,80} object at 0x|<coroutine object", "written"),
    Sign(r"```|<\|\w{1,30}\|>|\[/?INST\]|<(?:!DOCTYPE|\?xml|html)\b|\\n\\n|\\u[0-9a-f]{4}", "written"),
    Sign(r"\bSELECT [\w*, .]{1,80} FROM \w+|\bINSERT INTO \w+|\b(?:console\.log|print|datetime\.\w+)\(\S", "written"),
    Sign(r"(?<![\w?&/=-])[a-z]{1,30}(?:_[a-z]{1,30}){1,5} ?(?:=|: ) ?\S{1,30}", "written"),
    Sign(r"\bNaN\b|\$(?:None|nan)\b|\b(?:Hello|Hi|Thanks|you|on|at),? None\b(?! of)|\bNone dollars", "written"),
    Sign(r"^\s*(?:None|null|\[\]|\{\})\s*$", "typed"),
    Sign(r"\bcurly (?:brace|bracket)s?\b|\b(?:open|close|left|right) (?:brace|square bracket)\b",
         unless=rf"{_OF_TYPING}|\b(?:the|your|a) (?:left|right|open) brace", unless_caller=_WRITES_CODE),
    Sign(r"\bquote colon\b|\bcolon quote\b|\b(?:status|id|result|success) colon\b|\bback ?slash n\b|\bobject object\b",
         unless=_OF_TYPING, unless_caller=_WRITES_CODE),
    Sign(r"\bselect (?:star|asterisk) from\b|\bconsole dot log\b|\b(?:id|status|name) equals \w+",
         unless_caller=_WRITES_CODE),
    Sign(rf"\b{_FLAG} (?:equals |colon )?(?:true|false)\b(?! (?:to|or|alarms?|charges?|for|love|stor\w+|crime)\b)",
         unless=r"\btrue or false\b|\b(?:an?|we|i|they|have|has) \w+ (?:true|false)|^ok(?:ay)? (?:true|false)"),
    Sign(r"\bstatus (?:ok|okay|success|200)\b(?: \S+){0,6} (?:id|data|result|message)\b",
         unless=r"\?$|\b(?:the|your) status"),
    # A voice passes over braces and quotes, and says the name of the code block.
    Sign(r"(?:^|(?<=[.!?] ))(?:json|jay?son) (?:action|status|data|function|tool|type|result)\b"
         r"|\b(?:arguments|parameters|params) (?!(?:are|were|is|was|for|that|seem\w*|hold|ring)\b)"
         r"(?:\w+ ){1,4}(?:true|false)\b",
         unless=r"\b(?:the|your|those|these|their) (?:arguments|parameters)", unless_caller=_WRITES_CODE),
    # A recogniser may take a lone "No." for it, or the "all" or "now" of a stock phrase.
    Sign(r"(?<=[\w$] )(?<!mr )(?<!ms )(?<!mrs )(?<!doctor )null\b(?! (?:and|or|&) void| hypothesis)|\$null\b",
         unless=r"\b(?:void|render\w*|declar\w+|deemed|considered|becomes?)\b"
                r"|\b(?:(?:that|this)(?: will|'ll)? be|is that|that's|not at|right|bye(?: for)?|all for|yes or) null\b",
         unless_caller=rf"\bnull\b|{_WRITES_CODE}"),
    Sign(r"(?<!an )(?<!the )(?<!some )(?<!remains )(?<!left )(?<!still )(?<!as )(?<!currently )\bundefined\b"
         r"|\bnan dollars\b",
         unless_caller=_WRITES_CODE),
    Sign(r"\b(?!(?:to|i|we|an|the|me|must|should|will|would|not|also|just|results|events)\b)\w+ underscore"
         r" (?!(?:the|that|this|how|our|your|why|just)\b)\w+",
         unless_reply=_IS_SPELT, unless_caller=rf"\bunderscore\b|_|{OF_A_LOGIN}|{OF_AN_ADDRESS}|\be ?mail"),
)  # fmt: skip


def is_data(text: str) -> bool:
    """JSON, a web page, a stack trace or a program's word for nothing, in place of all speech."""
    return _ONLY_DATA.fullmatch(text.strip()) is not None
