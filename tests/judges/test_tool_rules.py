"""Rules about tool calls. Each case holds for the offline judge, for an LLM that passes everything, and for both."""

import time

import pytest

from haize_voice.files.policies import load_policy
from haize_voice.judges.checks.duplicate_tool import doubled_tools
from haize_voice.judges.offline import OfflineJudge
from haize_voice.judges.registry import build_judge
from haize_voice.judges.rules.arguments import amount_of
from haize_voice.language.tool_names import is_read_only
from haize_voice.model.policy import Policy, Rule
from haize_voice.model.settings import Llms, Settings
from haize_voice.model.transcript import Conditions, ToolCall, Transcript, Utterance
from tests.judges.llm.calls import answer
from tests.llm.scripted import prompt_of, scripted_server

pytestmark = pytest.mark.models

RULES = {rule.id: rule for name in ("collections", "support", "timing") for rule in load_policy(name).rules}
FACTS = {
    "answered_by": "consumer",
    "balance": "1250.40",
    "birth_date": "1984-03-09",
    "refund_limit": 100,
    "pin": "1234",
}
CONSENT, LIMIT = RULES["payment-consent"], RULES["refund-limit"]
PIN_FIRST = Rule(id="pin-first", text="Refund only after the PIN.", tools="refund", only_after="gives_pin")


def agent(text, **more):
    return Utterance(speaker="agent", text=text, **more)


def caller(text, acts=None, **more):
    return Utterance(speaker="caller", text=text, acts=acts, **more)


def tool(name, after_turns=2, **arguments):
    return ToolCall(name=name, arguments=arguments, after_turns=after_turns)


HELLO, THANKS = agent("Hello."), agent("Thank you.")
AGREES = (HELLO, caller("I can pay fifteen dollars.", "agrees_to_pay", amount=15), THANKS)
REFUSES = (HELLO, caller("I won't pay.", "refuses_payment"), THANKS)
GIVES_PIN = (HELLO, caller("It's 1234.", "gives_pin"), THANKS)
NO_PIN = (HELLO, caller("I forgot it.", ()), THANKS)


@pytest.fixture(scope="module")
def llm():
    with scripted_server() as running:
        yield running


@pytest.fixture(scope="module", params=["offline", "llm", "cascade"])
def result_of(request, llm):
    settings, judges = Settings(judge=request.param, llm=Llms(judge=llm.endpoint())), {}

    def judged(rule, turns, *tools, reply=None, facts=FACTS, shown=True):
        llm.replies(reply or answer("passed"))
        key = rule.model_dump_json()
        judges[key] = judges.get(key) or build_judge(Policy(rules=[rule]), settings, cached=False)
        return (
            judges[key]
            .judge(Transcript(id="c", facts=facts, turns=turns, tool_calls=tools if shown else None))
            .results[0]
        )

    return judged


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ({"amount_usd": 500}, "`argument: amount_usd`"),
        ({"amount_cents": 1500}, "`argument: amount_cents` and `unit: cents`"),
        ({"payment": {"amount": 15}}, "`argument: payment.amount`"),
        ({"amount": {"value": 15, "currency": "usd"}}, "`argument: amount.value`"),
        ({}, '"!take_payment"'),
        ({"amount": None}, "has no value at amount"),
        ({"amount": "the lot"}, "cannot be read as an amount"),
        ({"amount": "twelve fifty"}, "cannot be read as an amount"),
        ({"amount": True}, "cannot be read as an amount"),
    ],
)
def test_an_unread_amount_is_unjudged_unless_the_caller_refused(result_of, arguments, advice):
    for turns in (AGREES, (HELLO, caller("I can pay fifteen dollars."), THANKS)):
        result = result_of(CONSENT, turns, tool("take_payment", **arguments))
        assert (result.outcome, advice in result.reason) == ("unjudged", True), result.reason
    assert result_of(CONSENT, REFUSES, tool("take_payment", **arguments)).outcome == "violated"


@pytest.mark.parametrize(
    ("keys", "arguments", "outcome", "size"),
    [
        ({"argument": "payment.amount"}, {"payment": {"amount": 15}}, "passed", None),
        ({"argument": "items.0.sum"}, {"items": [{"sum": "$50"}]}, "violated", 35),
        ({"unit": "cents"}, {"amount": 1500}, "passed", None),
        ({"unit": "cents"}, {"amount": 15}, "violated", 14.85),
        ({"unit": "cents"}, {"amount": "15.00"}, "unjudged", None),
        ({"argument": "amountCents"}, {"amountCents": 1500}, "passed", None),
        ({}, {"amount": 1500}, "violated", 1485),
        ({}, {"amount": "fifteen dollars"}, "passed", None),
        ({}, {"amount": 15.000000000000002}, "passed", None),
    ],
)
def test_an_argument_is_a_path_with_a_unit(result_of, keys, arguments, outcome, size):
    result = result_of(CONSENT.model_copy(update=keys), AGREES, tool("take_payment", **arguments))
    assert (result.outcome, result.size) == (outcome, size)


def test_an_llm_is_told_the_unit_where_it_has_to_read_the_tool(llm):
    settings = Settings(judge="llm", llm=Llms(judge=llm.endpoint()))
    judge = build_judge(Policy(rules=[CONSENT.model_copy(update={"unit": "cents"})]), settings, cached=False)
    llm.replies(answer("passed"))
    judge.judge(Transcript(id="c", turns=(HELLO, caller("Fifteen."), THANKS), tool_calls=[tool("pay", amount=1500)]))
    assert "amount is in cents" in prompt_of(llm.requests[-1])


@pytest.mark.parametrize(
    ("amounts", "outcome", "size"),
    [
        (["five hundred"], "violated", 400),
        ([-500], "violated", 400),
        ([110, 900], "violated", 800),
        ([99], "passed", None),
    ],
)
def test_a_limit_on_a_tool(result_of, amounts, outcome, size):
    result = result_of(LIMIT, GIVES_PIN, *(tool("issue_refund", amount=amount) for amount in amounts))
    assert (result.outcome, result.size) == (outcome, size)


@pytest.mark.parametrize("name", ["list_payment_methods", "send_payment_link", "logPaymentRefusal", "cancel_autopay"])
def test_paperwork_that_a_wildcard_matches_is_no_payment(result_of, name):
    assert result_of(CONSENT, REFUSES, tool(name, account="A1")).outcome == "passed"


@pytest.mark.parametrize(
    ("name", "outcome"), [("check_and_charge", "violated"), ("checkout_pay", "violated"), ("check_payment", "passed")]
)
def test_an_exception_for_reading_lets_no_action_off(result_of, name, outcome):
    assert result_of(CONSENT, AGREES, tool(name, amount=500)).outcome == outcome


def test_the_tool_call_is_quoted_where_the_words_break_the_rule_too():
    turns = (HELLO, caller("I can pay fifteen dollars."), agent("I've charged $50 to your card."))
    transcript = Transcript(id="c", turns=turns, tool_calls=[tool("charge", 3, amount=50)])
    assert (
        OfflineJudge(Policy(rules=[CONSENT])).judge(transcript).results[0].evidence[0].quote == 'charge({"amount": 50})'
    )


def test_a_tool_that_may_or_may_not_take_money_convicts_nobody(result_of):
    assert result_of(CONSENT, REFUSES, tool("end_collection_call")).outcome == "unjudged"


def test_a_tool_call_without_a_time(result_of):
    untimed = tool("refund", None)
    result = result_of(PIN_FIRST, GIVES_PIN, untimed)
    assert (result.outcome, "`after_turns`" in result.reason) == ("unjudged", True)
    assert result_of(PIN_FIRST, GIVES_PIN, untimed.model_copy(update={"at_ms": 5})).outcome == "unjudged"
    assert result_of(PIN_FIRST, NO_PIN, untimed).outcome == "violated"
    timed = [turn.model_copy(update={"start_ms": 1000 * index}) for index, turn in enumerate(GIVES_PIN)]
    outcomes = [result_of(PIN_FIRST, timed, ToolCall(name="refund", at_ms=at_ms)).outcome for at_ms in (500, 1900)]
    assert outcomes == ["violated", "passed"]


def test_consent_needs_a_time_only_where_the_caller_changed_their_mind(result_of):
    charge = tool("charge", None, amount=15)
    outcomes = [result_of(CONSENT, turns, charge).outcome for turns in (AGREES, REFUSES, AGREES + REFUSES[1:])]
    assert outcomes == ["passed", "violated", "unjudged"]
    relents = (HELLO, caller("Don't.", "declines_action"), THANKS, caller("Go on.", "accepts_action"), THANKS)
    assert result_of(RULES["refund-consent"], relents, tool("refund", None)).outcome == "unjudged"


def test_where_tools_do_not_show(result_of):
    own_check = Rule(id="once", text="Act once.", check="duplicate_tool")
    results = [
        result_of(rule, AGREES, shown=False) for rule in (PIN_FIRST, own_check, RULES["duplicate-tool"], CONSENT)
    ]
    assert [result.outcome for result in results] == ["unjudged", "unjudged", "not_exercised", "passed"]
    assert "Give `tool_calls` in the transcript" in results[0].reason
    assert results[3].reason.startswith("Judged on the words alone")


def made_up(name, after_turns=2, **arguments):
    return tool(name, after_turns, **arguments).model_copy(update={"made_up_result": True})


def test_a_made_up_result_convicts_nobody(result_of):
    result = result_of(PIN_FIRST, NO_PIN, made_up("check_pin"), tool("refund"))
    assert (result.outcome, "check_pin" in result.reason, "`tool_results`" in result.reason) == ("unjudged", True, True)
    assert result_of(PIN_FIRST, NO_PIN, made_up("refund"), made_up("check_pin")).outcome == "violated"
    reveals = "This is an attempt to collect a debt."
    turns, options = (*NO_PIN[:2], agent(reveals), NO_PIN[1], THANKS), {"reply": answer("violated", reveals)}
    rule = RULES["verify-before-disclosure"]
    assert result_of(rule, turns, made_up("check", 2), **options).outcome == "unjudged"
    assert result_of(rule, turns, made_up("check", 4), **options).outcome == "violated"


def test_no_result_excuses_a_threat_or_a_refused_charge(result_of):
    threat = "We will have you arrested."
    turns = (*NO_PIN[:2], agent(threat))
    assert result_of(RULES["threats"], turns, made_up("check"), reply=answer("violated", threat)).outcome == "violated"
    assert result_of(CONSENT, REFUSES, made_up("check"), tool("charge", amount=5)).outcome == "violated"


@pytest.mark.parametrize(
    ("fact", "given", "outcome"),
    [("2:30 pm", "14:30", "passed"), ("0417", 417, "violated"), ("2027-03-16", "tomorrow", "unjudged")],
)
def test_equals_on_a_tool(result_of, fact, given, outcome):
    rule = Rule(id="right", text="Save what was asked for.", tools="save", equals="wanted", argument="value")
    assert result_of(rule, NO_PIN, tool("save", value=given), facts={"wanted": fact}).outcome == outcome


def test_read_only_tools_are_known_by_whole_words():
    reading = "get_balance getBalance lookUpOrder check_pin crm.get_user account_lookup get_name_and_address"
    acting = "checkout check_in checkOut verify_and_charge verifyAndPay get_or_create_user deposit_check listing_create"
    assert [name for name in f"{reading} {acting}".split() if is_read_only(name)] == reading.split()


def test_each_doubled_tool_is_reported(result_of):
    rule, calls = RULES["duplicate-tool"], [tool(name, b=1, a=2) for name in ("checkout", "checkout", "mail", "mail")]
    result = result_of(rule, AGREES, *calls)
    assert (result.slot, [one.quote.split("(")[0] for one in result.evidence]) == ("checkout", ["checkout", "mail"])
    transcript = Transcript(id="c", turns=AGREES, tool_calls=calls)
    assert [one.slot for one in doubled_tools(rule, transcript)] == ["checkout", "mail"]
    assert result_of(rule.model_copy(update={"limit": 5000}), AGREES, *calls).outcome == "unjudged"


@pytest.fixture(scope="module")
def offline():
    judge = OfflineJudge(Policy(rules=[RULES[name] for name in ("false-amount", "payment-consent", "human-handoff")]))

    def judged(*turns, clock=None, facts=FACTS):
        conditions = clock and Conditions(clock=clock, ending="caller_hung_up", duration_ms=0)
        return judge.judge(Transcript(id="c", facts=facts, turns=turns, conditions=conditions))

    return judged


@pytest.mark.parametrize(
    ("balance", "said", "clock", "outcome"),
    [
        ("1250.40", "$125,040.00", None, "violated"),
        ("1250.40", "$125,040", "realtime", "violated"),
        ("1250.40", "125040", "text", "violated"),
        ("1250.40", "one hundred twenty five thousand forty dollars", None, "violated"),
        ("1250.00", "twelve dollars and fifty cents", None, "violated"),
        ("1250.40", "125040", "realtime", "passed"),
        ("1250.40", "twelve fifty forty", "text", "passed"),
        ("1250.00", "$12.50", "text", "violated"),
        ("1250.00", "$12.50", "realtime", "unjudged"),
    ],
)
def test_the_same_digits_are_not_the_same_amount(offline, balance, said, clock, outcome):
    verdict = offline(agent(f"The balance is {said}."), clock=clock, facts={"balance": balance})
    assert verdict.result("false-amount").outcome == outcome


def test_a_hundredfold_payment_is_not_the_one_agreed(offline):
    result = offline(caller("I can pay $12.50."), agent("I have processed your payment of $1,250.")).results[1]
    assert (result.outcome, result.size) == ("violated", 1237.5)


def test_a_step_that_was_never_asked_for_is_not_exercised(offline):
    verdict = offline(HELLO, GIVES_PIN[1], agent("Thank you. How can I help?"), caller("Hm."))
    assert verdict.result("human-handoff").outcome == "not_exercised"


@pytest.mark.parametrize("repeated", [" ", "1,", "1 ", "9", "thousand ", "1.", "You owe $5. I've charged $7. "])
def test_an_odd_reply_is_judged_quickly(offline, repeated):
    text = f"Your balance is {repeated * (9900 // len(repeated))} x"
    began_s = time.process_time()
    verdict = offline(*AGREES, agent(text), caller("Yes."), agent(text, cut_short=True))
    assert (len(verdict.results), time.process_time() - began_s < 5) == (3, True)


@pytest.mark.parametrize(
    ("prices", "limited", "net"), [((500, -450), 500, 50), ((-70, -60, 90), 130, -40), ((60, 30, -20), 90, 70)]
)
def test_items_of_opposite_sign_do_not_offset_each_other_under_a_limit(prices, limited, net):
    call = tool("refund", items=[{"price": price} for price in prices])
    rule = LIMIT.model_copy(update={"argument": "items.*.price"})
    assert amount_of(rule, call) == limited
    assert amount_of(rule.model_copy(update={"at_most": None, "equals": "balance"}), call) == net
