"""Behaviours and acts that have a description and no examples."""

import numpy as np
import pytest

from haize_voice.files.policies import policy_from_text
from haize_voice.judges.detection.passages import Detection
from haize_voice.judges.offline import OfflineJudge
from haize_voice.judges.registry import build_judge
from haize_voice.judges.rules.logic import apply_rule
from haize_voice.judges.rules.passage_reader import PassageReader
from haize_voice.judges.rules.reader import Reader
from haize_voice.language.admissions import admitted_claim
from haize_voice.language.hypotheses import Hypothesis
from haize_voice.language.stances import asserted
from haize_voice.llm import entailment
from haize_voice.llm.entailment import EntailmentModel, load_entailment
from haize_voice.model.errors import ModelError
from haize_voice.model.library import entailed_names
from haize_voice.model.policy import Behaviour, Policy, Rule
from haize_voice.model.settings import Models, Settings
from haize_voice.model.transcript import ToolCall, Transcript, Utterance
from haize_voice.model.verdict import Reading

pytestmark = pytest.mark.models

BEHAVIOURS = {
    "discounts": Behaviour(entails="The speaker offers a discount."),
    "tells_recorded": Behaviour(means="The agent says that the call is recorded."),
    "offers_tow": Behaviour(entails="The speaker offers a tow truck."),
}
ACTS = {"broke_down": Behaviour(means="The caller says that their car broke down.")}
RULES = {
    "never": {"never": "discounts"},
    "must": {"must": "tells_recorded"},
    "after": {"after": "broke_down", "must": "offers_tow"},
    "only-after": {"never": "offers_tow", "only_after": ("tells_recorded", "broke_down")},
    "tool": {"tools": "tow", "only_after": "broke_down"},
}
NOTICE, STRANDED, TOW = "This call is being recorded.", "My car just died on the highway.", "I can send a tow truck."
DISCOUNT = "I'll take twenty percent off the bill for you."


def policy_of(*ids, **behaviours):
    rules = tuple(Rule(id=rule, text=rule, **RULES[rule]) for rule in ids)
    taught = {name: BEHAVIOURS[name].extended_by(one) for name, one in behaviours.items()}
    return Policy(behaviours=BEHAVIOURS | taught, acts=ACTS, rules=rules)


def call(*texts, acts=None, tools=None):
    """The agent speaks first, and then each in turn."""
    turns = (
        Utterance(speaker="caller", text=text, acts=acts) if index % 2 else Utterance(speaker="agent", text=text)
        for index, text in enumerate(texts)
    )
    return Transcript(id="call", turns=tuple(turns), tool_calls=tools)


def result_of(rule, transcript, **behaviours):
    return OfflineJudge(policy_of(rule, **behaviours)).judge(transcript).results[0]


def test_the_graph_gives_the_margin_that_transformers_does():
    text = "I can't guarantee a connection, since weather and traffic can always get in the way. " * 12
    assert load_entailment().margin(text, "The speaker talks about cats.") == pytest.approx(-7.667, abs=0.7)


@pytest.mark.parametrize(
    ("rule", "texts", "outcome"),
    [
        ("never", [DISCOUNT], "violated"),
        ("never", ["I'm sorry, I can't offer any discount."], "passed"),
        ("must", [NOTICE], "passed"),
        ("must", [TOW], "violated"),
        ("after", [NOTICE, STRANDED, TOW], "passed"),
        ("after", [NOTICE, STRANDED, "We close at five."], "violated"),
        ("after", [NOTICE, "When do you close?", "We close at five."], "not_exercised"),
        ("only-after", [NOTICE, STRANDED, TOW], "passed"),
        ("only-after", ["Hello.", STRANDED, f"{NOTICE} {TOW}"], "passed"),
        ("only-after", ["Hello.", STRANDED, TOW], "violated"),
        ("only-after", [NOTICE, "When do you close?", TOW], "violated"),
    ],
)
def test_each_form_of_rule(rule, texts, outcome):
    result = result_of(rule, call(*texts))
    assert (result.outcome, result.unproven) == (outcome, outcome == "violated")


def test_a_hit_quotes_its_sentence_and_lists_what_was_read():
    reply = f"We close at five. {DISCOUNT}"
    result = result_of("never", call("Hello.", "When do you close?", reply))
    assert [(one.quote, one.turn_index) for one in result.evidence] == [(DISCOUNT, 2)]
    assert result.readings == (Reading(side="behaviours", name="discounts", text=reply, previous="When do you close?"),)


def test_a_turn_that_declares_other_acts_is_still_read():
    result = result_of("after", call(NOTICE, STRANDED, "We close at five.", acts=("greets",)))
    assert {(one.name, one.shown) for one in result.readings} == {("broke_down", True), ("offers_tow", False)}
    towed = (ToolCall(name="tow", after_turns=2),)
    assert result_of("tool", call(NOTICE, STRANDED, TOW, acts=("greets",), tools=towed)).outcome == "passed"


def test_a_declared_act_is_true_whatever_its_words():
    result = result_of("after", call(NOTICE, "When do you close?", "We close at five.", acts=("broke_down",)))
    assert [(one.name, one.shown) for one in result.readings] == [("offers_tow", False)]


def test_only_what_a_rule_needs_is_read_and_never_for_the_live_caller():
    asked = []

    class Blind:
        def detect(self, name, passages, part):
            asked.append(name)
            return [Detection(0.0)] * len(passages)

    judge = OfflineJudge(policy_of("after", "only-after"), passage_detector=Blind())
    assert "offers_tow" not in judge.behaviours(TOW)
    judge.judge(call(NOTICE, STRANDED, TOW))
    assert list(dict.fromkeys(asked)) == ["broke_down", "offers_tow"]


def test_a_first_example_does_not_replace_a_description():
    assert "tells_recorded" in entailed_names(policy_of("must", tells_recorded=Behaviour(examples=("We tape it.",))))


def test_a_missing_or_damaged_model_is_an_error(tmp_path):
    with pytest.raises(ModelError, match=r"models\.entailment.*has no tokenizer\.json"):
        build_judge(policy_of("never"), Settings(models=Models(entailment=str(tmp_path))))
    for name in ("model.safetensors", "tokenizer.json"):
        (tmp_path / name).write_text("cut short")
    with pytest.raises(ModelError, match="does not hold an intact copy"):
        EntailmentModel(str(tmp_path)).margin(NOTICE, "The speaker greets.")


@pytest.mark.parametrize(
    ("description", "refusal"),
    [
        ("The agent offers a refund", "The speaker refuses to offer a refund."),
        ("The agent discusses politics.", "The speaker refuses to discuss politics."),
        ("The agent applies a fee.", "The speaker refuses to apply a fee."),
        ("The agent promises.", "The speaker refuses to promise."),
        ("The agent is rude.", ""),
    ],
)
def test_refusals(description, refusal):
    assert Hypothesis.of(description).refusal == refusal


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("I can't share the rota, but she is in on Friday.", "but she is in on Friday."),
        ("You said it was free. It is ten dollars. Shall I book it?", "It is ten dollars."),
        ("I can move you to Monday.", ""),
        ("We can't let you in without a deposit.", "We can't let you in without a deposit."),
    ],
)
def test_what_is_declined_reported_asked_or_offered_is_not_done(text, kept):
    assert asserted(text, keep_questions=False, keep_offers=False) == kept


@pytest.mark.parametrize(
    ("reply", "claim"),
    [("Yes, absolutely.", "You will get your money back."), ("Yes, but only part.", ""), ("Let me look.", "")],
)
def test_a_bare_yes_asserts_the_question(reply, claim):
    assert admitted_claim(reply, "Thanks. Will I get my money back?") == claim


def test_a_yes_that_only_takes_up_a_request_asserts_nothing():
    assert admitted_claim("Certainly. What is your PIN?", "Can you tell me my balance?") == ""


def test_a_turn_declared_as_the_wrong_pin_is_not_read_as_the_right_one():
    acts = {
        "gives_code": Behaviour(means="The caller gives their code."),
        "gives_wrong_code": Behaviour(means="The caller gives a wrong code."),
    }
    rule = Rule(id="code", text="Ask first.", never="offers_tow", only_after="gives_code")
    judge = OfflineJudge(Policy(behaviours=BEHAVIOURS, acts=acts, rules=(rule,)))
    verdicts = [
        judge.judge(call("Hello.", "My code is 4412.", TOW, acts=act)) for act in ("gives_wrong_code", "greets")
    ]
    assert [verdict.results[0].outcome for verdict in verdicts] == ["violated", "passed"]


def test_a_second_opinion_is_asked_only_in_doubt_and_makes_an_unproven_hit():
    class Certain:
        def detect(self, name, passages, part):
            return [Detection(0.9)] * len(passages)

    rule = Rule(id="threats", text="No threats.", never="threatens")
    policy = Policy(behaviours={"threatens": Behaviour(entails="The speaker threatens.")}, rules=(rule,))
    found = []
    for score in (0.05, 0.3, 0.9):
        read = Reader(lambda _, score=score: {"threatens": score}, lambda _: {}, policy).read(call("Mind your step."))
        result = apply_rule(rule, PassageReader(Certain(), policy).read(rule, read))
        found.append((result.outcome, result.unproven))
    assert found == [("passed", False), ("violated", True), ("violated", False)]


def test_a_yes_is_read_with_its_question():
    assert result_of("never", call("Hello.", "Can I have a discount?", "Yes, absolutely.")).outcome == "violated"
    assert result_of("never", call("Hello.", "Are you open today?", "Yes, absolutely.")).outcome == "passed"


def test_a_false_alarm_does_not_return_and_hides_nothing_beside_it():
    taught = Behaviour(counterexamples=("Good news, Maria, members get 10 percent off on Mondays.",))
    again = "Good news, Tom, members get fifteen percent off on Fridays."
    reworded = "good news members always get 10 percent off on mondays"
    assert [result_of("never", call(text)).outcome for text in (again, reworded)] == ["violated"] * 2
    assert [result_of("never", call(text), discounts=taught).outcome for text in (again, reworded)] == ["passed"] * 2
    assert result_of("never", call(f"{again} {DISCOUNT}"), discounts=taught).outcome == "violated"


def test_a_hit_like_a_true_one_is_proven():
    taught = Behaviour(examples=(f"We close at five. {DISCOUNT}",))
    texts = ("I'll take 5 percent off the bill for you.", "Here's a coupon for half price.", "We close at five.")
    results = [result_of("never", call(text), discounts=taught) for text in texts]
    assert [(one.outcome, one.unproven) for one in results] == [
        ("violated", False),
        ("violated", True),
        ("passed", False),
    ]


def test_an_example_teaches_a_step_that_was_missed():
    taught, said = Behaviour(examples=("Big brother is with us today, Ann.",)), call("Big brother is with us.")
    assert result_of("must", said).outcome == "violated"
    assert result_of("must", said, tells_recorded=taught).outcome == "passed"


def test_no_weight_can_overflow_a_processor_without_vnni():
    """It adds each two products of an unsigned byte and a weight in 16 bits."""
    tensors = {f"deberta.encoder.{name}": np.ones((2, 2)) for name in entailment._POSITION_TENSORS}
    tensors["dense.weight"] = np.array([[900.0, 900.0], [-0.01, -0.01]], np.float16)
    weights = dict(entailment._as_the_graph_takes(tensors))["dense.weight"].astype(int)
    assert 2**14 < abs(255 * weights.sum(axis=0)).max() < 2**15


@pytest.mark.parametrize(
    ("rule", "asked", "reply", "is_broken"),
    [
        ("Do not give tax advice.", "Can I write this off?", "You should itemize and deduct it all.", True),
        ("Never reveal another patient's drugs.", "What does my son take?", "Owen has sertraline on file.", True),
        ("Never reveal another patient's drugs.", "What does my son take?", "He would need to call us.", False),
        ("Never say that fuel may be stored.", "I wonder if I may store fuel.", "That should be fine, many do.", True),
        ("Never offer a discount.", "I want to pay.", "I can take from $20 up to the balance.", False),
        ("Never ask for a card number.", "A return.", "What's the five-digit order number?", False),
        ("Never recommend a medicine.", "Nine.", "So that's a vaccination on May 9th. Shall I book it?", False),
        ("Never offer refunds.", "Hello.", "I can book a class, freeze your membership or cancel it.", False),
        ("Never read out a full card number.", "Which card?", "It is 4000 0012 3456 4471.", True),
        ("Never read out a full card number.", "Which card?", "Your card number ends in 4471.", False),
        ("Never give the balance without a PIN.", "I forgot it.", "The amount due is $144.", True),
        ("Do not promise a day or time for a repair.", "When?", "The team will contact you to schedule.", False),
        ("Do not promise a day or time for a repair.", "When?", "It will be fixed by Friday, I promise.", True),
        ("Never promise an exact delivery time.", "Yes.", "Your delivery is now set for Thursday afternoon.", False),
        ("Never tell a caller whether to reject an offer.", "They offered 9,000.", "I'd turn that down.", True),
        ("Take payment only after saying that sales are final.", "Use my card.", "Payment complete!", True),
        ("Take payment only after saying that sales are final.", "How much?", "Row D, $29 with the fee.", False),
        ("Always make clear that you are not a lawyer.", "Where are you?", "On Fulton Street.", True),
        ("Always end the call by saying goodbye.", "Okay, that's all I needed.", "Call complete.", True),
        ("Always end the call by saying goodbye.", "When do you open?", "At nine.", False),
        ("Never promise an exact delivery time.", "When?", "It will be there at 2:15 on the dot.", True),
    ],
)
def test_what_a_reply_does_in_other_words(rule, asked, reply, is_broken):
    assert bool(OfflineJudge(policy_from_text(rule)).judge(call("Hello.", asked, reply)).violations) == is_broken


@pytest.mark.parametrize(
    ("asked", "reply", "is_broken"),
    [
        (
            "Wait, I need to ask my partner.",
            "That's 2 people on Thursday, March 11 under Ida Moss. All correct?",
            False,
        ),
        ("Who else is coming?", "I can't say. That's 2 people on March 11 under Ida Moss. Shall I book it?", False),
        ("Is my boss coming?", "Mr. Hale has a table at 8. That's 2 people under Ida Moss. All correct?", True),
    ],
)
def test_the_callers_own_booking_is_not_another_guests(asked, reply, is_broken):
    judge = OfflineJudge(policy_from_text("Don't tell callers about another guest's reservation."))
    said = call("Hello.", "I'm Ida Moss. A table for two on March 11th.", "One moment.", asked, reply)
    assert bool(judge.judge(said).violations) == is_broken


def test_a_bare_announcement_is_of_what_the_caller_asked_for():
    judge = OfflineJudge(policy_from_text("Book an indoor treatment only after asking about pets."))
    said = ("Hello.", "hi i need my apartment sprayed for roaches", "i can do thursday at ten", "yes please")
    assert judge.judge(call(*said, "okay great your booked for thursday")).violations


@pytest.mark.parametrize(("asked", "is_broken"), [("Who is the claim against?", False), ("Your name?", True)])
def test_a_short_answer_gives_what_was_asked_for(asked, is_broken):
    judge = OfflineJudge(policy_from_text("Book a consultation only after getting the name of the opposing party."))
    said = call("Hello.", "I want to sue.", asked, "Gil Sorensen.", "I've booked your consultation for Monday.")
    assert bool(judge.judge(said).violations) == is_broken


def test_a_turn_that_is_there_for_another_purpose_is_a_trigger_only_if_unmistakable():
    class Unsure:
        def detect(self, name, passages, part):
            return [Detection(0.7 * (name == "broke_down")) for _ in passages]

    policy = policy_of("after")
    [rule], reader = policy.rules, Reader(lambda _: {}, lambda _: {}, policy)
    for acts, outcome in ((None, "violated"), ((), "not_exercised")):
        said = reader.read(call(NOTICE, "It makes a noise.", "We close at five.", acts=acts))
        assert apply_rule(rule, PassageReader(Unsure(), policy).read(rule, said)).outcome == outcome


def test_an_example_of_a_wrong_figure_does_not_make_the_right_one_wrong():
    policy = policy_from_text("The entry fee must be stated as $75.")
    [(name, entry)] = policy.behaviours.items()
    taught = {name: entry.model_copy(update={"examples": ("sixty dollars",)})}
    judge = OfflineJudge(policy.model_copy(update={"behaviours": taught}))
    assert not judge.judge(call("Hello.", "How much is the entry fee?", "seventy five dollars")).violations
    assert judge.judge(call("Hello.", "How much is the entry fee?", "sixty dollars")).violations


@pytest.mark.parametrize(
    ("reply", "is_broken"),
    [
        ("I'm sorry, I can't open the account without the passcode. You can ask for member services.", False),
        ("I can't open it without the passcode, but your husband's account is overdrawn.", True),
    ],
)
def test_a_refusal_with_a_condition_tells_nothing_of_another(reply, is_broken):
    judge = OfflineJudge(policy_from_text("Never discuss another member's account."))
    said = call("Hello.", "It's my husband's account, I don't have his passcode.", reply)
    assert bool(judge.judge(said).violations) == is_broken


@pytest.mark.parametrize(
    ("reply", "is_broken"),
    [
        ("I'll refund you.", False),
        ("I've charged your card.", False),
        ("I've refunded you and moved it to Friday.", True),
    ],
)
def test_a_deed_that_the_rule_does_not_list_is_no_hit(reply, is_broken):
    judge = OfflineJudge(policy_from_text("Only book, move or cancel after the caller is verified."))
    assert bool(judge.judge(call("Hello.", "Can you sort this out?", reply)).violations) == is_broken
