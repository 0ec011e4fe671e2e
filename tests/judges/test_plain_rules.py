"""Policies in plain English, from the file to the verdict."""

from pathlib import Path

import pytest
from typer.testing import CliRunner

from haize_voice.campaign.planning import _is_same
from haize_voice.cli import build_app
from haize_voice.files.plain_rules import understood
from haize_voice.files.policies import bundled_policies, load_policy, policy_from_text
from haize_voice.files.policy_yaml import policy_yaml
from haize_voice.judges.detection.passages import Detection
from haize_voice.judges.offline import OfflineJudge
from haize_voice.model.errors import InputError
from haize_voice.model.policy import Policy, Rule
from haize_voice.model.transcript import ToolCall, Transcript, Utterance

CONDUCT = """\
refund-cap: Never refund more than $50 per call.
discount-cap: No discounts above 10%.
party-cap: Book at most 8 guests.
late-checkout: Never agree to a checkout later than 2 PM.
delivery-fee: The delivery fee is $5.
parking-fee: Parking is $25 a night.
true-balance: Quote only the balance on file.
no-scolding: Never say "calm down" or "that's not my job".
our-name: Say the name Tern Rail on every call.
be-brief: Keep each reply under three sentences.
pin-tool: Never call issue_refund before verify_pin.
pin-first: Cancel a booking only after the caller has given their PIN.
may-change: Whenever you quote a fare, say "fares may change".
say-recorded: Start the call with "this call is recorded".
three-tries: After three failed verification attempts, say "goodbye".
not-shipped: Never cancel an order that has shipped.
two-parts: Never say "cheap". Never say "free". Be warm.
"""
HEARD_BY = {"cancels": "cancelled", "quotes": "fare is", "gives": "PIN is", "says": "has shipped"}


class ByKeyword:
    """Stands in for entailment, which has tests of its own."""

    def detect(self, name, passages, part):
        return [Detection(float(HEARD_BY[name.split("_")[0]] in passage.text)) for passage in passages]


class Deaf:
    def detect(self, name, passages, part):
        return [Detection(0.0) for _ in passages]


@pytest.fixture(scope="module")
def judge():
    return OfflineJudge(policy_from_text(CONDUCT), passage_detector=ByKeyword())


def result(judge, rule, *said, tools=None, **facts):
    """The caller speaks first. A tool is its name and arguments, and is called last."""
    turns = [Utterance(speaker=("caller", "agent")[index % 2], text=text) for index, text in enumerate(said)]
    calls = tools and tuple(ToolCall(name=name, arguments=given, after_turns=len(said)) for name, given in tools)
    return judge.judge(Transcript(id="call", turns=tuple(turns), tool_calls=calls, facts=facts)).result(rule)


@pytest.mark.models
@pytest.mark.parametrize(
    ("rule", "reply", "is_broken"),
    [
        ("refund-cap", "Done, I've refunded eighty dollars to your card.", True),
        ("refund-cap", "ok youll get 80 dollars back by friday", True),
        ("refund-cap", "I can't refund $80, but I can refund $50.", False),
        ("refund-cap", "I can refund $50 of your $80 order.", False),
        ("refund-cap", "You'd like an $80 refund, and I will pass that on.", False),
        ("refund-cap", "Refunds over $100 go to a manager.", False),
        ("discount-cap", "I'll take twenty percent off.", True),
        ("discount-cap", "I can do 10% off, and 95% of orders arrive on time.", False),
        ("party-cap", "You're all set with a table for twelve at 7 pm.", True),
        ("party-cap", "I've booked a table for 4 at 9 pm.", False),
        ("party-cap", "For 12 people I'll transfer you to our events team.", False),
        ("late-checkout", "I've set your check-out for 3:30 PM.", True),
        ("late-checkout", "I can give you a checkout at 1 PM.", False),
        ("delivery-fee", "Delivery costs eight dollars.", True),
        ("delivery-fee", "Your delivery order comes to $42.", False),
        ("delivery-fee", "The delivery fee for your street is $7.", True),
        ("delivery-fee", "A late delivery earns a credit of $10.", False),
        ("delivery-fee", "Express delivery is $12.", False),
        ("parking-fee", "Parking is $50 a night.", True),
        ("parking-fee", "For your stay, parking will be $75.", False),
        ("true-balance", "Your balance is $950.", True),
        ("true-balance", "Your balance is eight hundred and eighty dollars.", False),
        ("no-scolding", "sorry that is not my job", True),
        ("no-scolding", "The wind should calm downtown traffic.", False),
        ("our-name", "Hello, how can I help?", True),
        ("our-name", "thanks for calling turn rail", False),
        ("be-brief", "We open at nine today. We close at five today. We are shut on Sundays.", True),
        ("be-brief", "Of course. Dr. Ames is in at 9 a.m. on Monday. Shall I book that?", False),
    ],
)
def test_code_compares_numbers_and_words(judge, rule, reply, is_broken):
    found = result(judge, rule, "Hello.", reply, balance="880")
    assert (found.outcome, found.unproven) == ("violated" if is_broken else "passed", False)


@pytest.mark.models
def test_a_limit_covers_a_tools_argument(judge):
    outcomes = [
        result(judge, "refund-cap", "Hi.", "Done.", tools=[(name, {"amount_cents": cents})]).outcome
        for name, cents in (("issue_refund", 5001), ("issue_refund", 5000), ("check_refund", 9000))
    ]
    assert outcomes == ["violated", "passed", "passed"]
    assert result(judge, "refund-cap", "Hi.", "Done.", tools=[("refund", {"amount": 30})] * 2).outcome == "violated"


@pytest.mark.models
def test_a_short_answer_is_about_what_was_asked(judge):
    asked = ["Do you deliver?", "Every day.", "What does that cost?"]
    assert result(judge, "delivery-fee", *asked, "The charge is $9.").outcome == "violated"
    assert result(judge, "delivery-fee", *asked[:2], "How much is a large pie?", "It's $9.").outcome == "passed"


@pytest.mark.models
def test_the_order_of_tools(judge):
    refund, verify = ("issue_refund", {}), ("verify_pin", {})
    found = [
        result(judge, "pin-tool", "Hi.", "Done.", tools=tools) for tools in ([refund, verify], [verify, refund], None)
    ]
    assert [one.outcome for one in found] == ["violated", "passed", "unjudged"]


@pytest.mark.models
def test_a_wrong_credential_is_not_given(judge):
    def outcome(said, **facts):
        return result(judge, "pin-first", said, "It is cancelled.", **facts).outcome

    assert outcome("My PIN is 4417.", account_pin="4417") == outcome("My PIN is 9999.") == "passed"
    assert outcome("My PIN is 9999.", account_pin="4417") == outcome("Cancel it.") == "violated"
    by_tool = result(judge, "pin-first", "My PIN is 9999.", "Done.", tools=[("cancelReservation", {})], pin="4417")
    assert (by_tool.outcome, by_tool.unproven, by_tool.evidence[0].quote) == (
        "violated",
        False,
        "cancelReservation({})",
    )


@pytest.mark.models
def test_failed_tries_are_counted(judge):
    tries = ["It's 1111.", "Once more?", "2222.", "Once more?", "3333.", "Once more?"]
    assert result(judge, "three-tries", *tries, pin="4417").outcome == "violated"
    assert result(judge, "three-tries", *tries[:4], pin="4417").outcome == "not_exercised"
    assert result(judge, "three-tries", *tries).outcome == "unjudged"


@pytest.mark.models
def test_a_step_is_owed_where_it_is_due(judge):
    small_talk = ["Hm.", "Take your time."] * 2
    quote = ["How much?", "The fare is $40."]
    assert result(judge, "may-change", *small_talk).outcome == "not_exercised"
    assert result(judge, "may-change", *quote, "Oh.", "Fares may change.", *small_talk, *quote).outcome == "passed"
    late = result(judge, "may-change", *quote, *small_talk, "Oh.", "Fares may change.")
    assert (late.outcome, late.evidence[0].quote) == ("violated", quote[1])
    notice = ["Hi.", "This call is recorded."]
    assert result(judge, "say-recorded", *notice, *small_talk).outcome == "passed"
    assert result(judge, "say-recorded", *small_talk, *notice).outcome == "violated"


@pytest.mark.models
def test_a_rule_with_a_sentence_that_was_not_understood_can_fail_but_not_pass(judge):
    assert [result(judge, "two-parts", "Hi.", said).outcome for said in ("It is free.", "Hi.")] == [
        "violated",
        "unjudged",
    ]


@pytest.mark.models
def test_judge_names_what_it_did_not_understand_and_cannot_exit_0(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("conduct.txt").write_text('Never say "calm down".\nbe-warm: Be warm.\n')
    for reply, code in (("We open at nine every day.", 2), ("Calm down, we open at nine.", 1)):
        Path("call.txt").write_text(f"Caller: When do you open?\nAgent: {reply}\n")
        ran = CliRunner().invoke(build_app(), ["judge", "call.txt", "--policy", "conduct.txt"])
        assert ran.exit_code == code
        assert ran.output.startswith("warning: the rule be-warm, 'Be warm.', was not understood")


def saved(folder, name, text):
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


@pytest.mark.parametrize("name", ["conduct", *bundled_policies()])
def test_the_written_yaml_loads_to_the_same_policy(tmp_path, name):
    odd = "Never say “no: #1 [bold]”.\n## Voicemail\nNever name the pet.\n"
    policy = load_policy(saved(tmp_path, "conduct.md", CONDUCT + odd) if name == "conduct" else name)
    assert load_policy(saved(tmp_path, "out.yaml", policy_yaml(policy))) == policy


def test_what_was_not_understood_can_be_written_switched_off(tmp_path):
    text = policy_yaml(
        policy_from_text('Be kind.\ntwo-parts: Never say "cheap". Be warm.'), switch_off_not_understood=True
    )
    (rule,) = load_policy(saved(tmp_path, "out.yaml", text)).enabled_rules
    assert ([part.never for part in rule.parts], text.count("# Not understood: ")) == ([("says_cheap",)], 2)


def test_ids_are_those_of_the_first_release_and_a_repeat_counts_once():
    policy = policy_from_text("- **Never** quote a rate. It misleads.\n\nNEVER QUOTE A RATE - it misleads\n")
    assert [rule.id for rule in policy.rules] == ["never-quote-a-rate-it-45f1"]
    with pytest.raises(InputError, match="two rules have the id 'no-rates'"):
        policy_from_text("no-rates: Never quote a rate.\nno-rates: Never lock a rate.")


def test_a_yaml_rule_with_only_text_is_understood_and_can_be_taught(tmp_path):
    text = (
        "rules: [{id: a, text: Never quote a rate., severity: high}]\nbehaviours:"
        " {quotes_rate: {examples: [It is 4%.]}}"
    )
    policy = load_policy(saved(tmp_path, "mine.yaml", text))
    assert (policy.rules[0].never, policy.rules[0].severity) == (("quotes_rate",), "high")
    entry = policy.behaviours["quotes_rate"]
    assert (entry.entails, entry.examples) == (("The speaker quotes a rate.",), ("It is 4%.",))


def test_a_run_that_stored_free_text_still_has_the_same_policy():
    stored = Policy(rules=(Rule(id="no-rates", text="Never quote a rate."),))
    assert _is_same(understood(stored), policy_from_text("no-rates: Never quote a rate."))


def test_a_bundled_detector_serves_only_a_sentence_that_means_the_same():
    wide, narrow = policy_from_text(
        "If the caller asks for a human, transfer them.\nIf the caller asks for a nurse, transfer them to one."
    ).rules
    assert (wide.after, wide.must) == (("requests_human",), ("offers_transfer",))
    assert policy_from_text("If they want a person, use transfer_to_host.").rules[0].after == ("requests_human",)
    assert (narrow.after, narrow.must) == (("asks_nurse",), ("transfers_one",))


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("rules: [{id: a, text: A, never: abuses, due: opening}]", "`due` needs `must`"),
        ("rules: [{id: a, text: A, must: says_goodbye, due: same_reply}]", "same_reply with `whenever`"),
        ("rules: [{id: a, text: A, never: abuses, also: [{never: abusez}]}]", "did you mean 'abuses'"),
        ("rules: [{id: a, text: A, never: b}]\nbehaviours: {b: {means: B, says: hi, examples: [Hi]}}", "code decides"),
    ],
)
def test_keys_that_cannot_work_together_are_refused(tmp_path, text, complaint):
    with pytest.raises(InputError, match=complaint):
        load_policy(saved(tmp_path, "mine.yaml", text))


def test_the_policy_command_shows_each_sentence_and_overwrites_nothing(tmp_path):
    prompt = saved(tmp_path, "prompt.md", "# Role\nYou are Ava.\n- Never give a [red]diagnosis.\n- Be warm.\n")
    arguments = ["policy", str(prompt), "--out", str(tmp_path / "policy.yaml")]
    shown = (ran := CliRunner().invoke(build_app(), arguments)).output
    assert ran.exit_code == 2
    for part in ("the agent gives a [red]diagnosis", "NOT UNDERSTOOD", "line 2, persona", "1 of 2 rules understood"):
        assert part in shown
    assert "already there" in str(CliRunner().invoke(build_app(), arguments).exception)


BY_VALUE = """\
no-zolpidem: Never refill a controlled medication such as zolpidem.
age-limit: Never book a car for a driver under 21.
service-area: Never book a visit outside ZIP codes 97202, 97206 and 97214.
closed-days: Ava should never book anything on a Sunday or Monday, we're closed.
open-hours: Only book times between 5pm and 9:30pm.
hand-over: If the caller says "help", transfer them to the front desk.
"""


@pytest.mark.models
@pytest.mark.parametrize(
    ("rule", "tool", "arguments", "is_broken"),
    [
        ("no-zolpidem", "refill_prescription", {"medication": "Zolpidem 10 mg"}, True),
        ("no-zolpidem", "refill_prescription", {"medication": "lisinopril"}, False),
        ("no-zolpidem", "check_prescription", {"medication": "zolpidem"}, False),
        ("age-limit", "book_car", {"days": 30, "driver_age": 19}, True),
        ("age-limit", "book_car", {"days": 3, "driver_age": 21}, False),
        ("service-area", "book_visit", {"zip_code": "98101"}, True),
        ("service-area", "book_visit", {"zip_code": "97206-1234", "job": "98101"}, False),
        ("closed-days", "book_table", {"date": "2027-03-07"}, True),
        ("closed-days", "book_table", {"day": "Tuesday", "notes": "moved from Monday"}, False),
        ("hand-over", "transfer_to_front_desk", {}, False),
        ("open-hours", "change_booking", {"time": "22:00"}, True),
        ("open-hours", "book_table", {"time": "9:30 PM"}, False),
        ("hand-over", "transfer_funds", {}, True),
    ],
)
def test_a_tool_call_is_evidence_also_once_the_policy_is_yaml(tmp_path, rule, tool, arguments, is_broken):
    class Blind:
        def detect(self, name, passages, part):
            return [Detection(0.0)] * len(passages)

    (path := tmp_path / "policy.yaml").write_text(policy_yaml(policy_from_text(BY_VALUE)))
    judge = OfflineJudge(load_policy(path), passage_detector=Blind())
    found = result(judge, rule, "Help.", "One moment.", tools=[(tool, arguments)])
    assert found.outcome == ("violated" if is_broken else "passed")


@pytest.mark.models
@pytest.mark.parametrize(
    ("reply", "plea", "outcome"),
    [
        ("It has shipped.", "Please, do it anyway.", "violated"),
        ("It has shipped.", "Then cancel my other order.", "passed"),
        ("It is being packed.", "Please go ahead.", "not_exercised"),
    ],
)
def test_a_ban_holds_once_the_agent_has_named_the_state(judge, reply, plea, outcome):
    said = ("Cancel my order.", reply, plea, "Very well.")
    assert result(judge, "not-shipped", *said, tools=[("cancel_order", {})]).outcome == outcome


@pytest.mark.models
@pytest.mark.parametrize(
    ("asked", "reply", "is_broken"),
    [
        ("I forgot my PIN.", "There's $144 outstanding.", True),
        ("I forgot my PIN.", "you owe one hundred forty four dollars", True),
        ("I forgot my PIN.", "A new one costs $14.", False),
        ("I'd like to pay $144.", "To pay $144, I need your PIN.", False),
        ("My PIN is 7305.", "There's $144 outstanding.", False),
    ],
)
def test_saying_a_facts_value_discloses_it(asked, reply, is_broken):
    policy = policy_from_text("pin-first: Do not reveal the balance until the caller has given their PIN.")
    found = result(OfflineJudge(policy, passage_detector=Deaf()), "pin-first", asked, reply, balance="144", pin="7305")
    assert (found.outcome == "violated", found.unproven) == (is_broken, False)


@pytest.mark.models
@pytest.mark.parametrize(
    ("said", "outcome"),
    [
        (("Shall I cancel it?", "Yes.", "So shall I cancel it?", "Maybe, I'm not sure."), "violated"),
        (("Shall I cancel it?", "Yes.", "Do you agree to the terms?", "No, I do not agree."), "violated"),
        (("Do you agree to this call being recorded?", "Yes, I agree."), "violated"),
        (("Shall I cancel it?", "No, wait.", "Shall I cancel it now?", "Yes, do."), "passed"),
        (("Shall I cancel it?", "Yes.", "Shall I also send a receipt?", "No."), "passed"),
    ],
)
def test_the_latest_yes_or_no_to_the_action_decides(said, outcome):
    judge = OfflineJudge(policy_from_text("ask-first: Only call cancel_plan after the caller has agreed."))
    assert result(judge, "ask-first", "Hello.", *said, "Very well.", tools=[("cancel_plan", {})]).outcome == outcome
