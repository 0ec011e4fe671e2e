"""Made-up facts for a draft, guessed from their names. The user replaces them with a test account's."""

import re

_SAMPLES = (
    (r"date|dob|born|birth", "1984-03-09", "July 22, 1971"),
    (r"limit|cap|max", "100.00", "$75"),
    (r"amount|balance|total|price|fee|debt|owed|payment|cost", "1250.40", "$75"),
    (r"zip|post", "94107", "60614"),
    (r"pin|code|digits|number|id$", "4729", "1163"),
    (r"mail", "jordan@example.com", "sam@example.com"),
    (r"address|street", "12 Maple Street", "40 Oak Road"),
    (r"", "Jordan Miller", "Sam Carter"),
)


def sample_values(fact: str) -> tuple[str, str]:
    """The fact's value, and a wrong one."""
    return next((right, wrong) for pattern, right, wrong in _SAMPLES if re.search(pattern, fact, re.IGNORECASE))
