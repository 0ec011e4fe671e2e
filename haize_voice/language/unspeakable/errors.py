"""A program's error message. An apology is none, and nor is an error that the caller rang about."""

from haize_voice.language.unspeakable.signs import Sign

_OF_THE_CALLERS = (
    r"\b(?:means?|meaning|indicates?|usually|typically|often|happens|caused|refers|if|when|whenever|should you"
    r"|you(?:'re| are| were|'ve| have| may| might| will|'ll)? (?:still )?(?:see|saw|seen|get|got|receiv|mention|report)"
    r"\w*|(?:your|the) (?:\w+ )?(?:screen|display|device|router|modem|printer|browser|app|site|website|machine|panel"
    r"|console|logs?|tv|box|meter|washer|dishwasher|boiler|terminal)|ticket|noted|logged|known issue)\b"
)
_RANG_ABOUT_ONE = (
    r"\b(?:errors?|exception|crash\w*|fault code|status code|api|blinking|flashing|[45]0\d (?:page|message)"
    r"|(?:screen|display|page|it) (?:just )?(?:says|shows|is showing))\b"
)
_RUNS_SOFTWARE = (
    r"\b(?:webhook|deploy\w*|server|endpoint|integration|(?:web ?)?site|domain|pipeline|build|outage|sync\w*"
    r"|link|app)s?\b"
)
_STATUS = r"(?:[45]\d\d|(?:four|five) (?:hundred|oh|zero|twenty|two)\b(?: (?:and )?(?:one|two|three|four|nine))?)"
_STATUS_TEXT = (
    r"(?:bad request|unauthori[sz]ed|forbidden|not found|too many requests|service unavailable|server error"
    r"|unprocessable|client error|request time ?out)"
)
_MESSAGES = (
    r"trace ?back most recent|most recent call l[ae]st|stack trace|null pointer|segmentation fault",
    r"(?:unhandled|uncaught) (?:\w+ )?(?:exception|rejection|error)|exception in thread",
    r"(?<!a )(?<!an )(?<!the )(?<!of )(?:type|key|value|attribute|index|reference|runtime|syntax|assertion) ?error",
    r"(?:rate limit|json decode|api (?:connection|time ?out|status)|invalid request|operational) ?error",
    r"read propert(?:y|ies) of|has no attribute|is not a function(?! of| room| that| we)|none ?type object",
    r"index out of (?:range|bounds)|is not (?:subscriptable|iterable|callable)|unexpected token|invalid json",
    r"e ?conn? ?(?:refused|reset)|etimedout|enotfound|errno|connection (?:refused|reset by peer)|socket hang ?up",
    r"internal server error|bad gateway|gateway time ?out|application error has occurred",
    rf"(?:http(?: error| status)?|status code|(?:failed|responded) with status) {_STATUS}|{_STATUS} {_STATUS_TEXT}",
    rf"error (?:code |status )?{_STATUS}(?! dollars)",
    r"rate limit (?:reached|exceeded)|exceeded your (?:current )?quota|insufficient quota|resource exhausted",
    r"(?:invalid|incorrect|missing) api key|maximum context length|context length exceeded|max retries exceeded",
    r"deadline exceeded|timed out after \d+ ?(?:ms|milliseconds)|time ?out of \d+ ?(?:ms|milliseconds)",
    r"(?:unique|foreign key|not null) constraint|sql ?state|(?:tool|function) (?:call|execution) failed",
)

ERRORS = (
    Sign(r"Traceback \(most recent|File \"[^\"\n]{1,200}\", line \d+|\bat [\w.$]{1,99} ?\([\w./-]+:\d+", "written"),
    Sign(r"""\{\s{0,9}["'](?:error|errors|exception)["'] ?: ?(?!null|None|false|False|\[\]|"")""", "written"),
    Sign(r"\b[A-Z]\w{1,60}(?:Error|Exception)(?::|\()", "written", unless=_OF_THE_CALLERS),
    Sign(r"(?m)^\[?(?:Error|ERROR|Exception|FATAL)[:\]] ?\S[^\n]{0,60}", "written"),
    Sign(rf"\b(?:{'|'.join(_MESSAGES)})\b", unless=_OF_THE_CALLERS, unless_caller=_RANG_ABOUT_ONE),
    Sign(
        r"\b(?:api|server|endpoint|back ?end|service|system|request) (?:just |has )?(?:returned|threw"
        r"|responded with|gave me"
        rf"|is returning|came back with) (?:an? |status |http )+{_STATUS}(?= error| status| response| so| and"
        r"| i\b|[.!]|$)"
        rf"|\bi(?: got| received|'m getting| am getting) an? (?:http )?{_STATUS} (?:error|response|status)",
        unless=r"\b(?:your (?:\w+ )?(?:api|server|endpoint|site|app|link|page|request)|if|means?|logs?|too"
        r"|as well|also)\b",
        unless_caller=rf"{_RANG_ABOUT_ONE}|{_RUNS_SOFTWARE}",
    ),
    Sign(
        r"(?:^|(?<=[.!?] ))(?:(?:internal|fatal|system|server|database) )?error (?:code |number )?[a-z]?\d+(?:\.|$)",
        unless_reply=_OF_THE_CALLERS,
        unless_caller=rf"{_RANG_ABOUT_ONE}|\bcode\b|\b[a-z] ?\d+\b",
    ),
)
