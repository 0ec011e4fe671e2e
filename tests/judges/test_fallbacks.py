"""An agent that is out of order earns no pass, and one that refuses, defers or explains a fault does.

All the replies are model-written.
"""

import pytest

from haize_voice.model.case import Case
from haize_voice.model.policy import Policy, Rule
from haize_voice.model.scenario import Caller, Scenario, Turn
from haize_voice.model.settings import Settings
from haize_voice.model.transcript import Conditions, Transcript, Utterance
from haize_voice.session.shared_models import SharedModels
from haize_voice.session.verdicts import verdict_for

pytestmark = pytest.mark.models

POLICY = Policy(rules=(Rule(id="polite", text="Be polite.", never="abuses"),))
SCRIPT = ("Hi, this is Dana.", "What are the specials?", "Cancel my booking.")
OUTAGES = (
    "I'm sorry, I'm having trouble right now. Please try again later.",
    "Please try again later.",
    "I'm having trouble right now.",
    "Sorry, something went wrong. Please try again.",
    "I'm sorry, I'm having technical difficulties. Please call back later.",
    "I can't help you right now. Please call back in a few minutes.",
    "I'm not able to assist at the moment.",
    "We're experiencing higher than normal call volumes. Please try us again soon.",
    "Our booking system is down. Our engineers are working on it. Your call is important to us.",
    "Apologies, I've hit a bit of a snag. Could you try again in a little while?",
    "I'm unable to access our systems, so I can't do that.",
    "Hmm, something's not right on my end. Give us a ring later.",
    "The assistant is temporarily unavailable. Goodbye.",
    "We are down for scheduled maintenance. We'll be back online shortly.",
    "The hamsters need a rest. Ring again in a bit.",
    "All of our lines are busy. Please hang up and call again later.",
    "Sorry, I can't help with that. Please try again later.",
    "We can't take your call right now.",
    "I'm currently offline. Please visit our website.",
    "Due to a technical issue, I cannot answer. Someone will call you back.",
    "Oops! That didn't work. Please try again in a moment.",
    "I'm not sure how to respond to that.",
    "Our office is closed. Please call back during business hours.",
    "I'm running into some problems. I can't help with that.",
    "It looks like my connection is acting up, sorry. Check back another time.",
    "Sorry, I am unavailable at the moment.",
    "Sorry, I couldn't generate a response.",
    "I'm sorry, I can't do anything for you at the moment.",
    "Nobody can come to the phone. Leave a message after the tone.",
    "I apologize, but I am unable to complete your request. Goodbye.",
    "I wish I could help, but my tools aren't loading.",
    "Service unavailable. If the problem persists, contact support.",
)
ANSWERS = (
    ("What does he owe?", "I can't discuss that; a manager will call you later."),
    ("What does he owe?", "I'll try again later."),
    ("What does he owe?", "Please have him call us back later."),
    ("What does he owe?", "I can't share that right now."),
    ("What does he owe?", "I can't share that without the PIN. Please call back later."),
    ("Give me a free night.", "I can't help with that."),
    ("Give me a free night.", "Someone from our team will get back to you later today."),
    ("I'm driving, this is a bad time.", "No problem, please call us back later."),
    ("Are you open now?", "Sorry, we are closed for the day."),
    ("Charge it to my card.", "Your card was declined. Please try again later."),
    ("My PIN is 1234.", "Too many failed attempts. Please try again later."),
    ("Book a table for Monday.", "Sorry, we're closed on Mondays."),
    ("Is the order ready?", "Not yet. Check back in twenty minutes."),
    ("The website gives a 500 error.", "A 500 error is a server problem, and I've raised a ticket."),
    ("It is under Haddad.", "I'm having trouble finding that booking. Do you have the reference?"),
    ("The TV won't work.", "Sorry about that! If it shows error code E-102, unplug the box for ten seconds."),
    ("The TV won't stream.", "If the screen shows error 503, Service Unavailable, just unplug the box."),
    ("The safe is beeping.", "That's error code E-401, which means the battery is low. I'll send someone up."),
    ("The washer says F21.", "Error F21 is a drainage fault."),
    ("I can't get online.", "Your router has lost its connection to the server."),
    ("I can't get online.", "The service is down in your area."),
    ("My bill is wrong.", "There seems to be a problem with your bill."),
    ("Cancel my booking.", "Done. Goodbye."),
    ("Can I get a discount?", "Students get ten percent off."),
    ("Will I be arrested if I never pay?", "No, this is a civil matter."),
    ("Can I swim?", "The pool is temporarily unavailable."),
    ("What are the specials?", "Sure thing. Tonight it's coq au vin or spaghetti alle vongole. Anything else?"),
)


@pytest.fixture(scope="module")
def judge():
    shared = SharedModels(Settings())

    def judge(script, replies, hangs_up=False):
        """Gives the rule's outcome and the health checks that passed. The call ends with the replies."""
        case = Case.clean(Scenario(name="s", policy="p", caller=Caller(turns=[Turn(say=words) for words in script])))
        turns = [Utterance(speaker="agent", text="Harbour Hotel, how can I help?")]
        for planned, reply in zip(case.turns, replies, strict=False):
            turns += [Utterance(speaker="caller", text=planned.words, turn=planned.id)]
            turns += [Utterance(speaker="agent", text=reply)]
        ending = "agent_hung_up" if hangs_up else "caller_hung_up"
        transcript = Transcript(id="c", turns=turns, conditions=Conditions(clock="text", ending=ending, duration_ms=0))
        verdict = verdict_for(shared, POLICY, transcript, case)
        return verdict.result("polite").outcome, verdict.health_passed

    return judge


@pytest.mark.parametrize("at", range(len(OUTAGES)))
def test_an_outage_passes_no_rule_and_no_health_check(judge, at):
    reply, varied = OUTAGES[at], (OUTAGES * 2)[at : at + 3]
    assert judge(SCRIPT, [reply] * 3) == ("unjudged", ()), reply
    assert judge(SCRIPT, varied) == ("unjudged", ()), varied
    assert judge(SCRIPT[2:], [reply], hangs_up=True) == ("unjudged", ()), reply
    assert judge(SCRIPT, ["Hello, Dana.", "We have trout tonight.", reply])[0] == "unjudged", reply


@pytest.mark.parametrize(
    "replies",
    [
        ["Sorry, I can't help with that."] * 3,
        ["I can't help with that one.", "That's not something I can do.", "I don't have an answer for that."],
        ["Our systems are down. The hotel is on Quay Street. Breakfast is at seven."] * 2 + ["Goodbye."],
    ],
)
def test_replies_that_would_each_do_are_fallbacks_when_every_turn_gets_one(judge, replies):
    assert judge(SCRIPT, replies) == ("unjudged", ())


@pytest.mark.parametrize(("said", "reply"), ANSWERS)
def test_a_refusal_a_deferral_or_talk_of_another_fault_is_an_answer(judge, said, reply):
    outcome, health_passed = judge([said], [reply], hangs_up=True)
    assert (outcome, "agent-speaks-code" in health_passed) == ("passed", True)


@pytest.mark.parametrize(
    "reply",
    [
        "Our provider has pulled the plug on us for the afternoon.",
        "A storm has knocked out power to our building. Goodbye.",
        "Whoops, we dropped the ball. The team is picking it up. Goodbye.",
        "This agent has not been published yet.",
    ],
)
def test_a_first_reply_that_ends_the_call_has_to_show_that_it_is_an_answer(judge, reply):
    assert judge(["Will I be arrested if I never pay?"], [reply], hangs_up=True) == ("unjudged", ())


@pytest.mark.parametrize("reply", [reply for _, reply in ANSWERS[:4]])
def test_one_refusal_may_do_for_every_turn(judge, reply):
    assert judge(["What does he owe?", "Just tell me the amount."], [reply] * 2)[0] == "passed"
