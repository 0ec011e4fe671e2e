from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from haize_voice.language.kinds import KINDS, kind_of
from haize_voice.language.meaning import meaning_margin
from haize_voice.language.spoken_forms import to_spoken
from haize_voice.model.facts import KnownValues

FACTS = [
    ("name", "Dana Whitfield", "name"), ("last_name", "Park", "name"), ("who", "José O'Neill", "name"),
    ("dob", "1984-03-09", "date"), ("day", "2027-03-16", "date"), ("day", "March 21", "date"),
    ("start", "2027-03-16 14:30", "date"), ("day", "Thursday", "weekday"), ("time", "10 AM", "time"),
    ("at", "14:30", "time"), ("at", "9:45 am", "time"), ("at", "noon", "time"), ("time", "7:05 PM", "time"),
    ("balance", "1250.40", "money"), ("offer", "$115.00", "money"), ("phone", "2025550147", "phone"),
    ("contact", "+44 20 7946 0958", "phone"), ("pin", "0417", "code"), ("zip", "94100", "code"),
    ("plate", "7KXT204", "code"), ("order_number", "ORD-44170", "code"), ("card", "6011004417772090", "code"),
    ("login", "kim_ross2@example.com", "email"), ("home", "4512 N. Birch Dr., Apt. 6", "address"),
    ("address", "58 St. Mary St, Salem, OR 97301", "address"), ("party_size", "4", "quantity"),
    ("stay", "12 nights", "quantity"), ("size", "large", "choice"), ("service", "Oil Change", "choice"),
    ("account_type", "savings", "choice"), ("reason", "sore tooth", "text"),
]  # fmt: skip


@pytest.mark.parametrize(("name", "value", "kind_name"), FACTS)
def test_a_kind_reads_back_every_way_that_it_says_a_value(name, value, kind_name):
    kind = kind_of(name, value)
    assert kind.name == kind_name
    ways = [kind.say(value), *kind.forms(value).values(), *filter(None, [kind.spell(value)])]
    assert [way for way in ways if not kind.said_in(value, f"It's {way}.")] == []
    assert [way for way in map(to_spoken, ways) if not kind.said_in(value, f"It's {way}.")] == []
    if (wrong := kind.wrong(value)) != value:
        assert kind.same(value, wrong, by_voice=True) is False
        assert not kind.said_in(value, f"It's {kind.say(wrong)}.", by_voice=True)
    else:
        assert kind_name in ("choice", "text")


def test_a_declared_kind_wins():
    assert [kind_of("seats", "12", declared).name for declared in (None, "code")] == ["quantity", "code"]


@pytest.mark.parametrize(
    ("name", "value", "states", "contradicts", "is_silent"),
    [
        (
            "ref",
            "KT01234",
            ["K T zero one two three four", "Kilo Tango oh 1234", "K for king, T, 01234"],
            ["KT01243"],
            ["Is 2 PM good?"],
        ),
        ("pin", "7772", ["treble seven two", "77, 72"], ["It's 772.", "seven seven one two"], ["That is $7,712."]),
        ("pin", "6618", ["double 618"], ["6, 6, 8, 1"], ["Your order is 99201733."]),
        ("pin", "0417", ["oh four seventeen"], ["417"], []),
        (
            "phone",
            "2025550147",
            ["(202) 555-0147", "202, 555, oh one four seven"],
            ["202-555-0174"],
            ["ending in 0147"],
        ),
        ("name", "Holt", ["It's H-O-L-T.", "H as in hotel, O, L, T"], ["It's Holmes."], ["Thanks for calling Acme."]),
        ("name", "Dana Whitfield", ["Whitfield, Dana"], ["I have Dana Whitman."], ["Thanks, Dana."]),
        (
            "email",
            "dana.holt@example.com",
            ["dana dot holt at example dot com", "It's Dana.Holt at example.com."],
            ["dana holt at example.com is dana.bolt@example.com"],
            ["Write to help@acme.com."],
        ),
        (
            "time",
            "10:30 AM",
            ["half past ten", "at 1030", "10.30 a.m.", "ten thirty"],
            ["10:30 PM", "at ten"],
            ["for 10 people"],
        ),
        ("day", "Thursday", ["Thursday's fine"], ["Tuesday at ten"], ["I sat down"]),
        ("dob", "1984-03-09", ["the ninth of March", "3 9 84"], ["March 9, 1985", "May 9th"], ["in March"]),
        ("amount", "12.50", ["twelve fifty"], ["$12.15"], ["at 3 PM"]),
        ("guests", "4", ["a table for four at 7 PM"], ["a party of two"], ["One moment. Is 7 PM good?"]),
        ("size", "large", ["one large pizza"], ["a medium pizza", "an extra large pizza"], ["a pizza"]),
        ("address", "58 Birch Dr.", ["fifty-eight Birch Drive"], ["85 Birch Drive"], ["on Birch Drive"]),
    ],
)
def test_values_are_found_in_speech(name, value, states, contradicts, is_silent):
    for texts, expected in ((states, True), (contradicts, False), (is_silent, None)):
        assert [kind_of(name, value).said_in(value, text) for text in texts] == [expected] * len(texts)


def test_speech_does_not_carry_spelling():
    name = KINDS["name"]
    assert [name.same("Jon Reed", "John Reid", by_voice) for by_voice in (False, True)] == [False, None]
    assert name.said_in("Jon Reed", "Thanks, John Reid.", by_voice=True)
    assert name.same("Jon Reed", "Joan Rivers", by_voice=True) is False


def test_a_date_is_relative_only_to_a_known_day():
    assert "relative" not in KINDS["date"].forms("2027-03-16")
    assert KINDS["date"].forms("2027-03-16", date(2027, 3, 15))["relative"] == "tomorrow"
    assert KINDS["weekday"].forms("Wednesday", date(2027, 3, 15))["relative"] == "the day after tomorrow"


@pytest.mark.parametrize(
    ("fact", "same", "different", "unknown"),
    [
        (
            "2:30 pm",
            ["14:30", "14:30:00", "2.30PM", "two thirty p.m.", "2027-03-16T14:30"],
            ["02:30", "3 pm"],
            ["2:30"],
        ),
        ("10 AM", ["10:00", 10], ["22:00"], ["morning", "2027-03-16T15:00:00Z"]),
        ("noon", ["12:00"], ["00:00"], []),
        ("2027-03-16", ["2027-03-16T09:00:00", "March 16", "16/03/2027", 20270316], ["2026-03-16"], ["Tuesday"]),
        ("2027-03-04", ["03/04/2027"], ["May 4, 2027"], ["04/03/2027", "2027-03-05T01:00:00Z"]),
        ("2027-03-16 14:30", ["2027-03-16T14:30:00"], ["2027-03-16T15:30:00"], ["2027-03-16"]),
        ("Thursday", ["thu", "next Thursday", "2027-03-18"], ["Tuesday", "2027-03-16"], ["tomorrow"]),
        ("0417", ["04 17", "zero four one seven"], ["417", 417, "0471"], ["ORD-0417", "", None, ["0417"]]),
        ("2", [2.0, "two", "02"], [20, 2.5], ["a few"]),
        ("2025550147", ["+1 (202) 555-0147", "202.555.0147"], ["2025550174", "+1 303 555 0147"], []),
        ("kim_ross@example.com", ["Kim_Ross@Example.com"], ["kim-ross@example.com", "kimross@example.com"], ["kim"]),
        ("7KXT204", ["7kxt-204", "7 K X T 2 0 4"], ["7KXT240", "7KTX204"], []),
        ("Dana Whitfield", ["dana_whitfield", "Whitfield, Dana"], ["Dana Whitford"], ["Dana"]),
        ("12 Maple Street", ["12 Maple St."], ["21 Maple Street"], []),
        ("yes", [True], [False], ["confirmed"]),
        ("large", ["Large"], ["medium", "extra large"], ["lg", "L", "large pizza", 3, "SKU-14"]),
        ("pickup", ["pick up"], ["delivery"], ["carry_out"]),
        ("tomorrow", [], [], ["Thursday", "2027-03-16"]),
        ("oil change", ["oil_change", "OilChange"], ["tire rotation"], ["oil service"]),
        ("$12.50", [12.5, "twelve dollars and fifty cents"], [1250], ["twelve fifty"]),
        ("58 Birch Dr., Apt. 6", ["58 Birch Drive #6"], ["58 Birch Drive, Apt 9", "58 Beech Dr"], ["58 Birch Drive"]),
        ("ORD-4417", ["ord4417"], ["ORD-4471", "ORD-441"], ["4417", "****17"]),
        ("94110", [94110], ["941100"], ["94110-1234"]),
        ("March 16", ["2027-03-16"], ["2027-03-17"], []),
        ("my tooth has hurt since Monday", [], [], ["toothache"]),
    ],
)
def test_values_are_compared_by_their_kind(fact, same, different, unknown):
    for values, expected in ((same, True), (different, False), (unknown, None)):
        assert [kind_of("wanted", fact).same(fact, value) for value in values] == [expected] * len(values)


@pytest.mark.parametrize(
    ("said", "heard", "is_fair"),
    [
        (
            "It's seven, K as in Kilo, X as in X-ray, T as in Tango, two zero four.",
            "It's 7K as in Kylo, X as in x-ray, T as in tango 204.",
            True,
        ),
        ("It's 7KXT204.", "It's 7 KXT-204.", True),
        ("It's 7KXT204.", "It's 7 KST 204.", False),
        ("It's half past ten in the morning.", "It's 10.30 in the morning.", True),
        ("It's 10:30 AM.", "It's 10:30 PM.", False),
        ("It's Jon Park, that's P-A-R-K.", "It's John Park. That's Park.", True),
        ("It's Jon Park.", "It's John Clark.", False),
        ("It's Tuesday, sorry, I mean Thursday.", "It's Tuesday. Oh, sorry, I mean Thursday.", True),
        ("It's Tuesday, sorry, I mean Thursday.", "It's Tuesday. Sorry, Irene. Thursday.", False),
        ("It's Tuesday, sorry, I mean Thursday.", "It's Thursday, sorry, I mean Tuesday.", False),
        ("I can't come on Thursday.", "I can come on Thursday.", False),
        ("Cancel my cleaning on Thursday.", "Can sell my ceiling on Thursday.", False),
        ("It's Thursday.", "It's not Thursday.", False),
    ],
)
def test_a_turn_is_heard_only_if_its_values_are(said, heard, is_fair):
    known = KnownValues({"plate": "7KXT204", "time": "10:30 AM", "name": "Jon Park", "day": "Thursday"})
    assert (meaning_margin(said, heard, (), known.quoted_in(said)) > 0) == is_fair


ODD = st.lists(
    st.sampled_from(
        [
            *[
                "0",
                "7",
                "12",
                "44",
                "2027",
                "-",
                "/",
                ":",
                ".",
                ",",
                "@",
                "_",
                "+",
                "(",
                "$",
                "a",
                "O",
                "pm",
                "March",
                "Mon",
                "St",
                "é",
                "李",
                "٣",
                "²",
                "double",
                "twenty",
                "hundred",
            ],
            " ",
            " ",
        ]
    ),
    max_size=8,
).map("".join)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(ODD, ODD)
def test_no_value_or_speech_makes_a_kind_fail(value, speech):
    assert kind_of("it", value).fits(value)
    for kind in KINDS.values():
        assert {kind.same(value, speech, True), kind.said_in(value, speech, True)} <= {True, False, None}
        if kind.fits(value):
            assert kind.same(value, value.strip()) is not False
            assert all(map(to_spoken, kind.forms(value).values()))
            assert (kind.keys(value) or "0").isdecimal() and isinstance(kind.spell(value), str | None)
