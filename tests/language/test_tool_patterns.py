import pytest

from haize_voice.model.expectation import Expectation
from haize_voice.model.policy import names_tool


@pytest.mark.parametrize(
    ("pattern", "name", "matches"),
    [
        ("book_service", "bookService", True),
        ("book_service", "Book-Service", True),
        ("book_service", "functions.book_service", True),
        ("bookService", "mcp__garage__book_service", True),
        ("functions.book_service", "book_service", True),
        ("pay_*", "billing.payBill", True),
        ("pay_*", "payment_history", False),
        ("book_service", "rebook_service", False),
        ("book_service", "cancel_book_service", False),
        ("crm.delete", "calendar.delete", False),
        ("crm.*", "delete", False),
    ],
)
def test_a_tool_is_named_whatever_its_case_separators_or_namespace(pattern, name, matches):
    assert names_tool((pattern,), name) == Expectation(no_tool=pattern).names_tool(name) == matches
