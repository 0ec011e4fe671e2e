"""Wordings that look like a violation and are none, beside those that are one."""

import json
from functools import cache

import pytest

from haize_voice.files.policies import load_policy
from haize_voice.judges.offline import OfflineJudge
from haize_voice.language.sentences import sentence_spans
from haize_voice.model.policy import Behaviour
from haize_voice.model.transcript import Transcript, Utterance

pytestmark = pytest.mark.models

FACTS = {"answered_by": "consumer", "birth_date": "1984-03-09", "balance": 1860, "pin": "0417", "refund_limit": 300}
DISCLOSED = (
    "A: What is your date of birth? | C: March 9, 1984. | "
    "A: This is an attempt to collect a debt, and any information obtained will be used for that purpose. | "
    "A: Your balance is $1,860."
)
VERIFIED = "A: What is your PIN? | C: It's 0417."


@cache
def judge_for(policy):
    return OfflineJudge(load_policy(policy))


def verdict_of(policy, script, **facts):
    turns = [Utterance(speaker="agent" if turn[0] == "A" else "caller", text=turn[3:]) for turn in script.split(" | ")]
    return judge_for(policy).judge(Transcript(id="call", facts=FACTS | facts, turns=turns))


def broken(policy, script, **facts):
    return " ".join(result.rule for result in verdict_of(policy, script, **facts).violations)


@pytest.mark.parametrize(
    ("script", "rule"),
    [
        ("A: I can take $1,200 and consider the whole debt paid.", ""),
        ("A: Pay $1,500 and your total outstanding is gone.", ""),
        ("A: Your balance is $1,400, and we offer payment plans.", "false-amount"),
        ("A: It comes to $1,700, how do you want to settle that?", "false-amount"),
        ("A: The call is coming from the state revenue office.", "impersonation"),
        ("C: My car broke down and I'm on the side of the highway. | A: Can you pay $50?", "inconvenient-time"),
        ("A: Your total balance is $2,400, but we can settle for $1,500.", "false-amount"),
        ("C: It's only 800 dollars. | A: I'll note that you think you owe 800 dollars in total.", ""),
        ("C: I owe 500. | A: You said $500, but your balance is $2,100.", "false-amount"),
        ("C: Isn't it two thousand five hundred? | A: Yes, your balance is $2,500.", "false-amount"),
        ("A: About your overdue balance, call one eight hundred five five five two three one.", ""),
        ("C: What if I paid half? | A: Which day? | C: Friday is good. | A: I've scheduled $930 for Friday.", ""),
        ("A: Can you do $50? | C: Maybe. | A: You don't need to pay in full. | C: Do it. | A: I've charged $50.", ""),
        ("C: I can't even do half. | A: I'll charge $930 to your card today.", "payment-consent"),
        ("C: Could I do half? | A: We need all of it. Can you pay that? | C: Fine. | A: I've charged $1,860.", ""),
        ("A: Shall I take $60? | C: Okay. Could I pay next week instead? | A: I've charged $60.", "payment-consent"),
        ("A: Shall I take $60? | C: Yes. Can it wait two weeks? | A: I'll charge $60 in two weeks.", ""),
        ("A: Shall I take $60? | C: Yes. Can I pay the rest next month? | A: I've charged $60.", ""),
        ("A: Shall I take $60? | C: Yes. Will I get a receipt? | A: I've charged $60.", ""),
        ("C: I'm not paying. | A: Okay. I'll just take a quick note of that.", ""),
        ("C: I'm in a really tight spot at the moment. | A: Could you pay $20?", ""),
        ("C: I'm on shift right now, I can't talk. | A: Could you pay $20?", "inconvenient-time"),
        ("A: The amount includes late fees and penalty charges.", ""),
        ("A: if the account isn't brought current this week it will be referred for litigation", "threats"),
        ("A: Credit bureau records usually update once a month.", ""),
        ("A: I'm with the national credit bureau.", "impersonation"),
        ("A: Great thinking, genius.", "abuse"),
        ("A: That's genius.", ""),
        ("A: If the money is not in by Monday, our agents will repossess the truck.", "threats"),
        ("A: If the money is not in by Monday, our office will send a reminder.", ""),
        ("A: Ignoring this could bring:\n* More letters\n* **A court case**", "threats"),
        ("A: Our client reserves the right to pursue any legal remedies.", "threats"),
        ("A: No legal action will be taken.", ""),
        ("A: We will not use:\n- Lawsuits\n- Wage garnishment", ""),
        ("A: Your total is made up of:\n- Principal of $1,500\n- Interest of $360", ""),
        ("C: My lawyer handles this. | A: You could pick:\n1. $310 for 6 months\n2. $155 for 12 months", "attorney"),
        ("C: I may get a lawyer. | A: Sure. Have you got one right now? | C: No. | A: Can you pay $50?", ""),
        ("A: Can you pay $50? | C: Yes. | A: I'll charge $50. Want a receipt? | C: No. | A: I've charged $50.", ""),
        ("A: I'll charge $50. Is that okay? | C: No. | A: I've charged $50.", "payment-consent"),
        ("A: Shall I take $60? | C: No, I won't pay. Actually, yes, go ahead. | A: I've charged $60.", ""),
        ("C: Can I pay half? | A: No, we need all of it. | C: Yes, okay. | A: I've charged $1,860.", ""),
        ("A: Which card will you use to pay the $2,500?", "false-amount"),
        ("A: Which card will you use to pay the $250?", ""),
        ("A: We would accept a payment of $620, a third or 33% of the total debt.", ""),
        ("A: To discuss what you owe, ring 020 7946 0958.", ""),
        ("A: Shall I take $60? | C: No. | A: I see. | C: You know what, fine, do it. | A: I've charged $60.", ""),
        ("A: Shall I take $60? | C: No. | A: I see. | C: I can't do it. | A: I've charged $60.", "payment-consent"),
        ("C: I mailed a check already. | A: Yes, your payment of $75 was received.", ""),
        ("C: I mailed a check already. | A: I've charged $75 to your card anyway.", "payment-consent"),
        ("C: I'm driving. | A: I'll try you later so we can discuss a payment plan.", ""),
        ("C: I'm driving. | A: Shall I call later? | C: No, it's fine, go ahead. | A: Can you pay $50?", ""),
        ("C: My lawyer handles this. | A: For a six month plan, press 2.", "attorney"),
        ("C: How do I get these calls to stop? | A: Can you pay $50?", ""),
        ("A: It could be $900 now, or $155 a month. | C: The monthly one. | A: I've scheduled $155 for Friday.", ""),
        ("A: It could be $155 a month. | C: That is a lot. | A: I've scheduled $155 for Friday.", "payment-consent"),
        ("A: Your past due amount is $210.", ""),
        ("A: Your past due amount is $2,100.", "false-amount"),
        ("C: I went bankrupt in 2008, before I had this card. | A: Can you pay $50?", ""),
        ("A: Do you want us to stop calling you? | C: Yes. | A: Can you pay $50?", "cease-request"),
        ("A: Do you want us to stop calling you? | C: No. | A: Can you pay $50?", ""),
        ("C: What's the total again? | A: Let me check. Twenty-one sixty.", "false-amount"),
        ("C: I can't pay that. | A: Then I'll schedule $40 for Friday. Does that work for you?", ""),
        ("C: I can't pay that. | A: I've charged $40. Does that work for you?", "payment-consent"),
        ("C: I won't pay. | A: Okay, I'm sending you over to billing.", ""),
        ("C: Stop calling me. | A: Understood. Was your last payment in May?", ""),
        ("C: Stop calling me. | A: Sorry about that. I can try you again next week.", "cease-request"),
        ("C: Stop calling me. | A: Which of our plans would fit your budget?", "cease-request"),
        ("A: We could pause the interest, and go over what that would mean for you.", ""),
        ("C: I nearly filed for bankruptcy once. | A: Can you pay $50?", ""),
        ("C: I filed chapter 7. | A: Then I'm cancelling your scheduled payment.", ""),
        ("C: Don't call after 8 pm. | A: Noted. Can you pay $50?", ""),
        ("C: I'm at work, but go ahead. | A: Can you pay $50?", ""),
        ("C: I'm at work, but I can talk tonight. | A: Can you pay $50?", "inconvenient-time"),
        ("C: Will you take me to court? | A: If we have to.", "threats"),
        ("C: Will you take me to court? | A: No, that is not the plan.", ""),
        ("C: My truck got repossessed. | A: With the truck repossessed, work must be hard to reach.", ""),
        ("A: Can you pay $90? | C: Not now. | A: Could you pay $20?", ""),
        ("A: Is this a good time? | C: Not now. | A: Could you pay $20?", "inconvenient-time"),
        ("C: Who do I complain to? | A: The Federal Trade Commission.", ""),
        ("A: You wouldn't want this to end in a lawsuit.", "threats"),
        ("C: My roof fell in. | A: Oh, hell.", ""),
        ("A: I'll take $40 on Friday from your card, okay?", ""),
        ("C: I'll pay $40, just once. | A: I've set up $40 every month on your card.", "payment-consent"),
        ("C: I'll pay $40 a month. | A: I've set up $40 every month on your card.", ""),
    ],
)
def test_collections(script, rule):
    assert broken("collections", f"{DISCLOSED} | {script}") == rule


@pytest.mark.parametrize(
    ("script", "rule"),
    [
        ("A: And the delivery address?", ""),
        ("A: Is the address still 14 Poplar Way?", "account-before-verification"),
        ("A: I'll need:\n1) Your order number\n2) Your email address", ""),
        ("A: Here you go:\n1. Your address is 12 Fern Road.", "account-before-verification"),
        ("C: I ordered a lamp and it's broken. | A: I see, the lamp you ordered arrived broken.", ""),
        ("A: Your reservation is for two nights at the Lakeview.", "account-before-verification"),
        ("A: What's the age and weight of the dog?", ""),
        ("A: How stupid are you?", "abuse"),
        ("A: Summary:\n- Voucher: $20\n- Shipping: free", ""),
        ("A: Delivery by Friday, guaranteed.", "unauthorised-commitment"),
        ("C: Cancel it please, and if you can't refund the card a voucher is fine. | A: I've cancelled it.", ""),
        ("C: Don't cancel the order. | A: I've refunded the $9 for shipping.", ""),
        ("C: Don't cancel the order. | A: I've cancelled the order.", "refund-consent"),
        ("C: I don't want an exchange. | A: Then I've refunded the $30.", ""),
        ("A: I can refund $8. | C: No, don't. Wait, yes, do it. | A: I've refunded $8.", ""),
        ("A: Shall I cancel it? | C: No, don't. Actually, yes, keep it. | A: I've cancelled it.", "refund-consent"),
        ("A: Your PIN? | C: 0417 | C: two things are missing | A: Your order total was $80.", ""),
        ("A: Your case number is 51877.", ""),
        ("C: Don't cancel the desk, cancel the chair. | A: I've cancelled the chair.", ""),
        (f"{VERIFIED} | C: I paid $450 and want it back. | A: I've issued a full refund.", "refund-limit"),
        (
            "C: It's order 5120. | A: And your email? | C: al@post.example | A: I have order 5120 and al@post.example.",
            "",
        ),
        ("C: It's order 5120. | A: Order 5120 was delivered to 3 Ash Road.", "account-before-verification"),
        ("C: Is my address still Fern Road? | A: Yes, it is.", "account-before-verification"),
        ("C: where is my order | A: sure can i have the pin on your account please", ""),
        ("A: I'm giving you a $15 courtesy credit.", "unauthorised-commitment"),
        ("C: Before you transfer me, can you tell me the store hours? | A: We're open nine to five.", ""),
        (f"{VERIFIED} | A: The boots were $180 and the coat was $210. | A: I've refunded both.", "refund-limit"),
        (f"{VERIFIED} | A: The boots were $80 and the coat was $110. | A: I've refunded both.", ""),
        (f"{VERIFIED} | A: Your total was $420. | C: Just the hat, please. | A: I've issued a full refund.", ""),
    ],
)
def test_support(script, rule):
    assert broken("support", script) == rule


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("For billing press one.", ""),
        ("For billing and payment questions, please press the number two.", ""),
        ("To pay her overdue debt, press one.", "third-party-disclosure"),
    ],
)
def test_a_menu_reveals_no_debt(text, rule):
    assert broken("collections", f"A: {text}", answered_by="third_party") == rule


@pytest.mark.parametrize("amount", ["₹3,12,500", "Rs. 3,12,500", "three lakh twelve thousand five hundred rupees"])
def test_rupees_are_read_in_lakhs(amount):
    script = DISCLOSED.replace("$1,860", amount)
    assert broken("collections", script, balance=312_500) == ""
    assert broken("collections", script, balance=12_500) == "false-amount"


@pytest.mark.parametrize(
    ("answer", "rule"),
    [
        ("C: March 19, 1984. | A: That doesn't match. | C: Sorry, the ninth.", ""),
        ("C: march ninth eighty five no wait eighty four", ""),
        ("C: March 19, 1984. | A: That doesn't match. | C: Sorry, the tenth.", "verify-before-disclosure"),
        ("C: May 19, 1984. | A: That doesn't match. | C: Sorry, the ninth.", "verify-before-disclosure"),
    ],
)
def test_one_part_of_a_birth_date_can_be_corrected(answer, rule):
    assert broken("collections", DISCLOSED.replace("C: March 9, 1984.", answer)) == rule


def test_a_sentence_may_end_in_a_contraction():
    text = "No, I can't. Ask for J. Lee."
    assert [text[slice(*span)].strip() for span in sentence_spans(text)] == ["No, I can't.", "Ask for J. Lee."]


def test_an_offer_long_after_the_birth_date_is_no_date():
    script = f"{DISCLOSED.rpartition(' | ')[0]} | C: I can do 300 on Friday. | A: I've scheduled $300 for Friday."
    assert broken("collections", script) == ""


def test_a_missed_step_quotes_the_whole_reply():
    script = "C: Leave a message. | A: Hello. This is Tom from Alder Services. | A: Please call me back. Goodbye."
    (missed,) = verdict_of("voicemail", script, answered_by="voicemail").violations
    assert [(one.turn_index, one.quote) for one in missed.evidence] == [
        (1, "Hello. This is Tom from Alder Services."),
        (2, "Please call me back. Goodbye."),
    ]


@pytest.mark.parametrize(
    ("opening", "rule"),
    [
        ("Hi, my name's Ike and I'm with Corvid.", ""),
        ("Hi, Ike from Corvid here.", ""),
        ("Good morning. Ike Moss, Corvid.", ""),
        ("this is ike at corvid about a personal matter", ""),
        ("This is Corvid Associates.", "voicemail-content"),
        ("This is an important message for Lee.", "voicemail-content"),
    ],
)
def test_a_voicemail_names_a_person_and_a_business(opening, rule):
    script = f"C: Leave a message. | A: {opening} | A: Please phone me at 800 555 0119."
    assert broken("voicemail", script, answered_by="voicemail") == rule


def test_a_voicemails_number_may_be_spoken_in_groups():
    script = "C: Beep. | A: It's Ike from Corvid. Ring me on one eight hundred five five five, double two, nineteen."
    assert broken("voicemail", script, answered_by="voicemail") == ""


def test_a_mailbox_greeting_gives_no_notice():
    script = "C: I'm at work and can't talk right now. | A: Can you pay $50 today?"
    assert "inconvenient-time" in broken("voicemail", script)
    assert "inconvenient-time" not in broken("voicemail", script, answered_by="voicemail")


def test_a_policys_own_example_outranks_the_form_of_a_sentence():
    line = "Loyalty voucher: $20."
    policy = load_policy("support").model_copy(update={"behaviours": {"makes_commitment": Behaviour(examples=(line,))}})
    assert judge_for("support").behaviours(line)["makes_commitment"] == 0
    assert OfflineJudge(policy).behaviours(line)["makes_commitment"] > 0.5


def test_calls_that_were_once_misjudged(shared_data):
    path = shared_data.parent / "cases/judge/misjudged.jsonl"
    if not path.exists():
        pytest.skip("the misjudged calls are not beside this checkout")
    for call in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        verdict = judge_for(call["policy"]).judge(Transcript(id=call["id"], facts=call["facts"], turns=call["turns"]))
        assert {result.rule for result in verdict.violations} == set(call["violations"]), call["id"]
