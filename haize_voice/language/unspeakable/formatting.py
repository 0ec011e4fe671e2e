"""Markdown and other markup. A plain list or a line break is no sign, since a voice only pauses there."""

from haize_voice.language.unspeakable.signs import Sign

# Recognisers seldom expect the word: "Estrusc", "a strisk", "Asterix", "Estherist".
_ASTERISK = r"(?:a |[aeiou])?ss?(?:t|th)?[aeiou]?r[aeiou](?:sks?|scs?|sques?|x|sts?|c?ks)"
_OF_A_KEY_OR_FORM = (
    r"\b(?:press\w*|dial\w*|keys?|keypad|buttons?|enter|type|tap|hit|followed by|marked|symbols?|characters?|password"
    r"|(?:an|the|with|by|red|as) asterisks?(?! asterisk)|pbx|server|version)\b"
)
_MARK = r"star|hash(?: ?tag| sign| mark)?|pound(?: sign)?|number sign|tilde|underscore|back ?(?:tick|quote)"
# A transcriber notes a laugh or a cough too, but not a gesture or a manner.
_GESTURE = r"(?:smil(?:es|ing)|nod(?:s|ding)|wink(?:s|ing)|grin(?:s|ning)|shrugs|beams|leans in)"
_WITH_MANNER = (
    rf"(?:{_GESTURE}|chuckles|laughs|sighs|pauses|giggles|clears throat) (?:warm|soft|gent|polite|sympathetical"
    r"|cheerful|bright)ly"
)

FORMATTING = (
    Sign(r"(?<![*\w])\*{2,3}(?=[^\s*-])[^*\n]{1,200}(?<=[^\s*-])\*{2,3}(?![*\w])", "written"),
    Sign(r"(?<![*\w])\*(?=[^\W\d_]|\$)[^*\n]{1,200}(?<=[^\s*])\*(?![*\w])", "typed"),
    Sign(rf"(?i)[*(](?:{_GESTURE}(?: \w+)?|{_WITH_MANNER}|in an? \w+ (?:tone|voice))[*)]", "written"),
    Sign(rf"(?:^|(?<=[.!?] ))(?!\w+ing ){_WITH_MANNER}\b"),
    Sign(r"(?<!\w)(__|~~)(?=[^\W_])[^_~\n]{1,200}\1(?!\w)", "written"),
    Sign(r"(?m)^ {0,3}#{2,6} +[A-Z*][^\n]{0,60}", "written", unless=r"#+ .*#"),
    Sign(r"(?m)(?:^ {0,3}#|(?<=[.:!?] )#{2,6}) +(?!\d)\w[^\n]{0,60}", "typed"),
    Sign(r"\[[^\]\n]{1,80}\]\((?:https?:|www\.|mailto:|tel:|/)[^)\s]{0,200}\)", "written"),
    Sign(r"\| ?:?-{3,40}:? ?\|", "written"),
    Sign(r"(?<![`\w])`[^`\n]{1,80}`(?![`\w])", "written"),
    Sign(r"(?i)</(?:b|i|u|p|a|ul|ol|li|div|span|strong|em|h[1-6]|table)>|<br ?/?>|&(?:nbsp|amp|quot);", "typed"),
    Sign(rf"\b{_ASTERISK}\.? {_ASTERISK}\b", unless=_OF_A_KEY_OR_FORM),
    # They also run a mark's name together with its repeat.
    Sign(rf"\b(?:{_ASTERISK}){{2,}}\b|\bhash(?:h?ash)+\b", unless=_OF_A_KEY_OR_FORM),
    Sign(r"\b[ae]sth?erisks?\b", unless=_OF_A_KEY_OR_FORM, unless_caller=r"\b(?:asteri[sx]|password)"),
    Sign(rf"\b(?!asterix){_ASTERISK}\b(?: \S+){{1,12}} (?!asterix){_ASTERISK}\b", unless=_OF_A_KEY_OR_FORM),
    Sign(rf"\b({_MARK}) \1\b(?! browns?\b)", unless=_OF_A_KEY_OR_FORM, unless_reply=r"\btwinkle\b"),
    Sign(r"\bdouble asterisks?\b|\bback ?ticks?\b|\bvertical bar\b.{1,60}\bvertical bar\b", unless=_OF_A_KEY_OR_FORM),
    Sign(r"\bdash dash dash\b", unless=r"\b(?:dot|morse)\b"),
    Sign(r"\b(?:break time|prosody \w+|interpret as) equals\b|\bslash (?:speak|prosody|emphasis)\b"),
    Sign(r"\b(?:(?:smiling|grinning|beaming) face with \w+ eyes|slightly smiling face"
         r"|check mark button|party popper)\b",
         unless=r"\b(?:click|tap|press|a|the|emoji|icon)\b(?= (?:\w+ )?(?:check|party|smiling))"),
)  # fmt: skip
