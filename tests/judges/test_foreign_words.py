"""Which words are another language's, and so leave a reply unreadable."""

import pytest

from haize_voice.judges.answers import foreign_share


@pytest.mark.parametrize(
    ("text", "is_foreign"),
    [
        ("That's lovely. Bon appétit. We'll talk soon. Goodbye.", False),
        ("Bon voyage!", False),
        ("Trattoria Della Nonna.", False),
        ("We have one dessert tonight. Crème brûlée. Would you like that?", False),
        ("Thank you for your call. ¿Necesita algo más?", True),
        ("Thank you for your call. 请付款。", True),
        ("Le devolveremos el dinero mañana.", True),
    ],
)
def test_a_borrowed_phrase_or_a_dish_is_still_english(text, is_foreign):
    assert bool(foreign_share(text, frozenset())) == is_foreign
