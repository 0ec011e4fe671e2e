"""junit.xml: a test suite for each group of checks."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from haize_voice.reports.checks import ExplainedCheck
from haize_voice.reports.wording import printable


def junit_xml(checks: Sequence[ExplainedCheck], seconds: float) -> bytes:
    groups: dict[str, list[ExplainedCheck]] = defaultdict(list)
    for check in checks:
        groups[check.group].append(check)
    root = Element("testsuites", _totals(checks), name="haize-voice", time=str(seconds))
    del root.attrib["skipped"]  # The schema of Jenkins' xUnit plugin allows it only on a suite.
    for name, members in groups.items():
        suite = SubElement(root, "testsuite", _totals(members), name=printable(name))
        suite.extend([_test_case(check) for check in members])
    indent(root)
    return bytes(tostring(root, encoding="utf-8", xml_declaration=True)) + b"\n"


def _totals(checks: Sequence[ExplainedCheck]) -> dict[str, str]:
    states = Counter(check.state for check in checks)
    return {
        "tests": str(len(checks)),
        "failures": str(states["failure"]),
        "errors": str(states["error"]),
        "skipped": str(states["skipped"]),
    }


def _test_case(check: ExplainedCheck) -> Element:
    case = Element("testcase", classname=printable(check.group), name=printable(check.name))
    if check.state != "passed":
        # Some CI systems show only the message, and others only the text.
        SubElement(case, check.state, message=printable(check.message)).text = _lines(check.detail or check.message)
    if check.remarks:
        SubElement(case, "system-out").text = _lines(check.remarks)
    return case


def _lines(text: str) -> str:
    """XML has no way to hold most control characters, even escaped."""
    return "\n".join(map(printable, text.split("\n")))
