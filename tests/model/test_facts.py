from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from haize_voice.language.written_dates import as_date
from haize_voice.language.written_money import as_money
from haize_voice.model.facts import canonical_fact, fill, fill_raw

seeded = settings(derandomize=True, deadline=None, database=None)


@pytest.mark.parametrize(
    "written",
    ["1250.4", "$1,250.40", "1.250,40 €", "1250,40", "USD 1 250.40", "1'250.40", "1\u202f250,40", "1.2504E+03"],
)
def test_money_is_read_exactly(written):
    assert as_money(written) == Decimal("1250.40")


@pytest.mark.parametrize("written", ["-12.50", "($12.50)", "-$12.50", "−12,50"])
def test_negative_money(written):
    assert as_money(written) == Decimal("-12.50")


def test_a_point_before_three_digits_is_ambiguous():
    with pytest.raises(ValueError, match=r"'1\.250' is ambiguous; write 1250 or 1\.25"):
        as_money("1.250")


@pytest.mark.parametrize("written", ["", "lots", "12,50,0", "1,2345", "NaN", "1.2.3", "9" * 100])
def test_what_is_not_money_is_refused(written):
    with pytest.raises(ValueError, match="not an amount"):
        as_money(written)


@pytest.mark.parametrize(
    "written",
    [
        "1976-09-21", "1976/9/21", "19760921", "9/21/1976", "21.09.1976", "21-Sep-1976", "September 21st, 1976",
        "Tuesday the 21st of Sept. 1976", "1976-09-21T00:00:00Z", "9/21/1976 12:00:00 AM",
    ],
)  # fmt: skip
def test_dates_become_iso(written):
    assert canonical_fact("birth_date", written) == "1976-09-21"


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("03/09/1984", "'03/09/1984' is ambiguous; write 1984-03-09 for March 9, 1984 or 1984-09-03"),
        ("21-Sep-76", "year in full"),
        ("1984-02-30", "not a date"),
        ("30750", "spreadsheet"),
    ],
)
def test_a_doubtful_date_names_its_cause(written, message):
    with pytest.raises(ValueError, match=message):
        canonical_fact("birth_date", written)


@pytest.mark.parametrize(
    ("name", "value"),
    [("pin", "0042"), ("interest_rate", "4.25"), ("retry_limit", "3"), ("version", "1.250"), ("expiry_date", "03/27")],
)
def test_other_facts_stay_as_written(name, value):
    assert fill(f"{{{name}}}", {name: canonical_fact(name, value)}) == value


def test_fill_writes_facts_to_be_said_and_fill_raw_to_be_parsed():
    written = {"balance": "$1,250.4", "birth_date": "9 March 1984", "offer": "$50", "fee": "€7"}
    facts = {name: canonical_fact(name, value) for name, value in written.items()}
    template = "{balance}|{birth_date}|{offer}|{fee}"
    assert fill(template, facts) == "$1,250.40|March 9, 1984|$50.00|€7.00"
    assert fill_raw(template, facts) == "1250.40|1984-03-09|50.00|€7.00"


def test_a_dollar_sign_before_a_placeholder():
    assert fill("${balance}", {"balance": "5.00"}) == "$5.00"
    assert fill_raw("${TOKEN}", {"TOKEN": "a fact"}) == "${TOKEN}"


def test_fill_raw_refuses_an_unknown_name():
    with pytest.raises(ValueError, match="did you mean 'debtor'"):
        fill_raw('{"name": "{debtr}"}', {"debtor": "Jo"})


def test_fill_is_no_format_string_engine():
    facts = {"debtor": "{pin} \\1", "pin": "0042"}
    assert (
        fill("{debtor} {debtor.__class__} {0} {pin!r} { %s", facts) == "{pin} \\1 {debtor.__class__} {0} {pin!r} { %s"
    )


@seeded
@given(st.decimals(min_value=-(10**9), max_value=10**9, places=2))
def test_money_survives_each_way_of_writing_it(amount):
    american = f"{amount:,}"
    european = american.translate(str.maketrans(",.", ".,"))
    said = fill("{balance}", {"balance": canonical_fact("balance", amount)})
    assert as_money(american) == as_money(european) == as_money(said) == amount


@seeded
@given(st.dates(date(1900, 1, 1), date(2099, 12, 31)))
def test_a_date_is_read_rightly_or_called_ambiguous(day):
    assert as_date(fill("{day}", {"day": day.isoformat()})) == day
    for written in (f"{day:%m/%d/%Y}", f"{day:%d.%m.%Y}"):
        if day.day <= 12 and day.day != day.month:
            with pytest.raises(ValueError, match="ambiguous"):
                as_date(written)
        else:
            assert as_date(written) == day


@settings(seeded, max_examples=200)
@given(st.sampled_from(["balance", "birth_date", "offer"]), st.text("0123456789.,-/ $€()e", max_size=12))
def test_a_loaded_fact_loads_again_unchanged(name, written):
    try:
        once = canonical_fact(name, written)
    except ValueError:
        return
    assert canonical_fact(name, once) == once
