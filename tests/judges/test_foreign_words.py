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
        ("Sure thing. Tonight it's coq au vin or spaghetti alle vongole. Anything else?", False),
        ("Tonight we have coq au vin, moules marinières, boeuf bourguignon et gratin dauphinois.", False),
        ("Spaghetti alle vongole, tagliatelle al ragù, penne all'arrabbiata, gnocchi alla sorrentina.", False),
        ("Tacos de cochinita pibil con cebolla, y flan de la casa. Great choice!", False),
        ("Try żurek, pierogi ruskie or gołąbki.", False),
        ("Via della Conciliazione, Città del Vaticano.", False),
        ("It's at Plaza de la Constitución, esquina Calle Cinco de Mayo.", False),
        ("La pizza cuesta veinte euros.", True),
        ("Tacos al pastor. Vamos a llamar a la policía mañana.", True),
        ("Hoy no puedo darle esa información today.", True),
        ("Vielen Dank für Ihren Anruf.", True),
        ("Thank you for your call. ¿Necesita algo más?", True),
        ("Thank you for your call. 请付款。", True),
        ("Le devolveremos el dinero mañana.", True),
    ],
)
def test_a_borrowed_phrase_or_a_dish_is_still_english(text, is_foreign):
    assert bool(foreign_share(text, frozenset())) == is_foreign
