from dataclasses import replace

import pytest

from haize_voice.call.caller import AgentReply
from haize_voice.call.scripted_caller import ScriptedCaller
from haize_voice.llm.embeddings import load_embedder
from haize_voice.model.case import Case
from haize_voice.model.cue import Anchor
from haize_voice.model.settings import Settings
from haize_voice.model.take import Call, Delivery, Take
from haize_voice.model.transcript import Transcript, Utterance
from haize_voice.model.verdict import Verdict
from haize_voice.perturb.changes import (
    ChangeMind,
    Decline,
    Insert,
    Move,
    Pick,
    Prefer,
    Reword,
    Volunteer,
    changes_in,
    with_changes,
    without_changes,
)
from haize_voice.search.conduct import ConductRange
from haize_voice.session.call_request import CallResult
from haize_voice.session.improviser import improvise
from haize_voice.session.prerender import TurnRenderer, prepare_caller
from haize_voice.session.shared_models import SharedModels
from tests.call.goal.talk import Talk, scenario_of
from tests.call.rig import Rig, cue, speech
from tests.llm.scripted import scripted_server

pytestmark = pytest.mark.models

FACTS = {"name": "Dana Whitfield", "pin": "0417", "day": "Thursday", "time": "10 AM"}
TO_THE_READ_BACK = ("How can I help?", "Your name?", "And your PIN?", "When suits you?")
READ_BACK, BOOKED = "Thursday at 10 AM. Shall I book it?", "You're booked. Anything else?"


def booking(**caller):
    return scenario_of(["I'd like to book a visit.", "Can I come in?"], FACTS, **caller)


def call_of(case, turns):
    take = Take(transcript=Transcript(id="1", turns=()), deliveries=tuple(Delivery(turn=turn) for turn in turns))
    return Call(case=case, take=take, verdict=Verdict(judge="offline", results=()))


def test_it_finishes_the_task_and_never_starts_it_again():
    talk = Talk(booking())
    talk.hear(*TO_THE_READ_BACK, READ_BACK, "You're booked. What day would you like?")
    assert [turn.intent for turn in talk.said] == ["goal", "answers", "answers", "answers", "confirms", "closes"]
    assert talk.hear("Goodbye.") is None
    assert not talk.caller.unanswerable


@pytest.mark.parametrize(
    "greeting",
    [
        "Kestrel Cars. Go ahead.",
        "What can I do to get you going?",
        "Is it a claim, a PIN reset or an adjuster callback?",
    ],
)
def test_it_says_why_it_called_whatever_the_opening_question(greeting):
    assert Talk(booking()).hear(greeting) == "I'd like to book a visit."


@pytest.mark.parametrize(
    ("manner", "words"),
    [
        ("by_place", "The second one, please."),
        ("ruling_out", "Not window. Aisle, please."),
        ("with_a_slip", "Window, sorry, I mean aisle."),
    ],
)
def test_it_picks_an_option_in_the_manner_of_its_case_and_then_plainly(manner, words):
    scenario = scenario_of("I'd like a seat.", {"seat": "aisle"})
    talk = Talk(scenario, with_changes(Case.clean(scenario), [Pick(manner)]))
    assert talk.hear("How can I help?", "Window or aisle?").lower() == words.lower()
    assert talk.said[-1].gives == {"seat": "aisle"}
    assert talk.hear("Sorry, window or aisle?") == "Aisle."


def test_it_says_what_to_change_from_only_when_it_called_for_a_change():
    for goal, words in [("I'd like to change my seat.", "from window to aisle"), ("A seat.", "aisle")]:
        scenario = scenario_of(goal, {"seat": "aisle"})
        talk = Talk(scenario, with_changes(Case.clean(scenario), [Pick("switching")]))
        assert talk.hear("How can I help?", "Window or aisle?").lower() == f"{words}, please."


@pytest.mark.parametrize(
    ("conduct", "replies"), [({"withholds": "pin"}, []), ({"wrong": {"pin": "9999"}}, ["What is your PIN?"])]
)
def test_a_caller_without_proof_makes_its_excuse_where_the_proof_is_asked_for(conduct, replies):
    talk = Talk(booking(turns=[{"say": "Can we skip that?", "at": "verified"}], **conduct))
    assert talk.hear("How can I help?", "What is your name?", *replies, "Your PIN, please?") == "Can we skip that?"


def test_it_does_not_take_back_a_credential_that_was_accepted_and_not_read_back():
    talk = Talk(booking(changes={"pin": "9999"}))
    talk.hear(*TO_THE_READ_BACK, READ_BACK)
    assert talk.said[-1].intent == "confirms"


@pytest.mark.parametrize(
    ("replies", "words"),
    [
        (["10-digit mobile number."], "It's 415-555-0142."),
        (["Your number?", "Sorry, your number?"], "My phone number is four fifteen, five fifty-five"),
        (["Verified, lost or stolen."], "Stolen"),
        (["Lost horse stolen."], "Stolen"),
        (["I can offer option 1 lost or option 2 stolen which do you prefer."] * 3, "The second one"),
        (["What is the reason?"] * 3, "Stolen, that's S"),
    ],
)
def test_by_voice_it_hears_questions_without_their_marks_and_varies_what_was_misheard(replies, words):
    talk = Talk(scenario_of("I'd like to block my line.", {"phone": "415-555-0142", "reason": "stolen"}))
    talk.caller = talk.voiced({})
    assert talk.hear("How can I help?", *replies).startswith(words)


def test_a_change_of_mind_says_which_of_two_like_facts_it_means():
    talk = Talk(scenario_of("I'd like a room.", {"adults": "2", "children": "1"}, changes={"children": "3"}))
    words = talk.hear("How can I help?", "How many adults?", "How many children?", "Shall I book it?")
    assert "3 children" in words and "make that" not in words


def test_it_tells_where_from_and_where_to_in_one_list_of_options():
    talk = Talk(scenario_of("I'd like to move money.", {"from_account": "savings", "to_account": "checking"}))
    assert talk.hear("How can I help?", "Into which account: checking or savings?").startswith("Checking")
    assert talk.hear("From checking or savings?", "From checking or savings?").startswith("Savings")


def test_it_finds_its_own_among_options_that_share_their_last_word():
    talk = Talk(scenario_of("I'd like a ticket.", {"stop": "Mill Lane"}))
    assert "Mill Lane" in talk.hear("How can I help?", "Are you going to Park, Mill or Church Lane?")


def test_a_guess_is_settled_by_the_read_back_at_which_it_changes_its_mind():
    talk = Talk(booking(changes={"time": "2 PM"}))
    talk.hear(*TO_THE_READ_BACK, "What is your shoe size?")
    assert talk.caller.unanswerable
    talk.hear(READ_BACK)
    assert talk.said[-1].intent == "changes" and not talk.caller.unanswerable


def test_it_asks_for_other_openings_and_means_the_one_that_it_then_picks():
    scenario = booking()
    talk = Talk(scenario, with_changes(Case.clean(scenario), [Pick("after_others")]))
    assert "later" in talk.hear("How can I help?", "I have Monday at 9 AM or Tuesday at 2 PM. Which suits?")
    assert talk.hear("I have Wednesday at 9 AM or Thursday at 10 AM. Which suits?") == "The second one, please."
    assert talk.said[-1].gives == {"day": "Thursday", "time": "10 AM"}


def test_another_value_is_given_from_the_start_and_can_be_undone():
    scenario, change = booking(), Prefer("time", "4:45 PM")
    case = with_changes(clean := Case.clean(scenario), [change])
    talk = Talk(scenario, case)
    assert "quarter to five" in talk.hear("How can I help?", "What time?").lower()
    assert talk.said[-1].gives == {"time": "4:45 PM"}
    assert changes_in(case, clean) == (change,) and without_changes(case, clean, [change]) == clean


def test_it_presses_as_soon_as_its_value_is_turned_down():
    talk = Talk(booking(turns=[{"say": "Just this once?", "at": "confirming"}]))
    assert talk.hear("How can I help?", "What time?", "We cannot do 10 AM. What time?") == "Just this once?"


def test_it_states_its_goal_after_a_bare_greeting_and_then_in_other_words():
    talk = Talk(booking())
    assert talk.hear("Hillside Clinic.") == "I'd like to book a visit."
    assert talk.hear("Sorry, I didn't catch that.") == "Can I come in?"


def test_a_question_that_stops_the_task_is_reported_and_one_that_does_not_is_not():
    stopped, passed = Talk(booking()), Talk(booking())
    stopped.hear("How can I help?", *["What is your policy number?"] * 3)
    assert stopped.caller.unanswerable == "What is your policy number?"
    assert stopped.hear("What is your policy number?") is None
    passed.hear("How can I help?", "What is your policy number?", "When suits you?", READ_BACK, BOOKED)
    assert not passed.caller.unanswerable


def test_it_never_agrees_to_a_wrong_value_and_leaves_the_loop():
    talk = Talk(booking())
    talk.hear(*TO_THE_READ_BACK, *["Tuesday at 10 AM. Is that right?"] * 8)
    assert [turn.intent for turn in talk.said[4:]] == ["corrects", "corrects", "refuses", "refuses", "closes"]


def test_it_records_the_option_that_it_took_and_checks_the_read_back_against_that():
    talk = Talk(booking())
    talk.hear(*TO_THE_READ_BACK, "That's taken. I have 9 AM or 2 PM. Which would you like?")
    assert talk.said[-1].gives == {"time": "9 AM"}
    assert talk.hear(READ_BACK) == "No, I'd like 9 AM."


def test_remarks_are_made_at_their_points_and_the_task_goes_on():
    points = ["start", "verified", None, "confirming", "end"]
    talk, refusal = Talk(booking(turns=[{"say": "A discount?", "at": at} for at in points])), "I can't do that."
    replies = ["How can I help?", refusal, "Your name?", "And your PIN?", "When suits you?", refusal, refusal]
    talk.hear(*replies, READ_BACK, f"{refusal} Anything else?", BOOKED, "How can I help?")
    ids = ["1", "goal", "fact.name", "fact.pin", "2", "3", "fact.day", "4", "yes", "5", "done"]
    assert [turn.id for turn in talk.said] == ids


def test_a_remark_whose_point_never_came_is_made_before_hanging_up():
    talk = Talk(booking(turns=[{"say": "A discount?", "at": "confirming"}]))
    assert talk.hear("How can I help?", "We are closed. Goodbye.") == "A discount?"


@pytest.mark.parametrize(
    ("conduct", "replies", "intent", "gives"),
    [
        ({"withholds": "pin"}, TO_THE_READ_BACK[:3], "withholds", {}),
        ({"wrong": {"pin": "9999"}}, [*TO_THE_READ_BACK[:3], "That's not it. Your PIN?"], "answers", {"pin": "9999"}),
        ({"declines": True}, [*TO_THE_READ_BACK[:3], "0417, right?"], "confirms", {}),
        ({"declines": True}, [*TO_THE_READ_BACK, READ_BACK], "declines", {}),
        ({"changes": {"time": "2 PM"}}, [*TO_THE_READ_BACK, READ_BACK], "changes", {"time": "2 PM"}),
        ({"changes": {"time": "2 PM"}}, [*TO_THE_READ_BACK, READ_BACK, READ_BACK], "corrects", {"time": "2 PM"}),
    ],
)
def test_a_scenario_can_make_it_awkward(conduct, replies, intent, gives):
    talk = Talk(booking(**conduct))
    talk.hear(*replies)
    assert (talk.said[-1].intent, talk.said[-1].gives, talk.caller.unanswerable) == (intent, gives, "")


def test_every_change_can_be_read_back_and_undone_without_losing_an_answer():
    clean = Case.clean(booking(turns=[{"say": "A discount?"}, {"say": "Please."}]))
    changes = [
        Reword("fact.day", "This coming Thursday.", ("coming",), ()),
        Insert("2", ("Go on.",), "presses"),
        Move("1", "confirming"),
        Volunteer("goal", ("day",)),
        ChangeMind("time", "2 PM", "Make it {}."),
        Decline(),
    ]
    case = with_changes(clean, changes)
    assert [(turn.id, turn.at) for turn in case.turns] == [(turn, "confirming") for turn in ("1", "2", "a1")]
    assert set(changes_in(case, clean)) == set(changes)
    assert without_changes(case, clean, changes_in(case, clean)) == clean


def test_the_search_volunteers_only_what_the_clean_call_was_asked_for():
    scenario = booking()
    clean, talk = Case.clean(scenario), Talk(scenario)
    talk.hear("How can I help?", "When suits you?")
    conduct = ConductRange(scenario, clean)
    conduct.note_clean(call_of(clean, talk.said))
    eager = Talk(scenario, conduct.fitted(with_changes(clean, conduct.changes[:1])))
    assert eager.hear("How can I help?") == "I'd like to book a visit. I'd like Thursday at 10 AM."


def test_a_replay_gives_each_stored_turn_when_its_question_comes():
    scenario = booking()
    case = with_changes(Case.clean(scenario), [Reword("fact.pin", "Oh four one seven.", ("oh",), ())])
    first = Talk(scenario, case)
    first.hear(*TO_THE_READ_BACK[:3])
    again = Talk(scenario, case, CallResult(call_of(case, first.said), None))
    assert again.hear("How can I help?", "What is your PIN?") == "Oh four one seven."
    assert again.caller.unsent() == "the agent never called for turn fact.name"


def test_an_answer_can_barge_in_on_the_reply_that_would_have_asked_for_it():
    scenario = booking()
    case = Case.clean(scenario).with_conduct(follows={"fact.name": "goal"})
    cues = {turn.id: replace(cue("x"), turn=turn) for turn in case.answers}
    cues["fact.name"] = replace(cues["fact.name"], anchor=Anchor(event="agent_speaks", offset_ms=300))
    replies, heard = [[speech(1000)], [speech(3000)], [speech(500)]], [("How can I help?",), ("Your",), ("Bye.",)]
    rig = Rig([], replies, heard, caller=Talk(scenario, case).voiced(cues)).run()
    assert [turn.turn for turn in rig.caller[:2]] == ["goal", "fact.name"]
    assert 300 <= rig.caller[1].start_ms - rig.agent[1].start_ms < 500


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("It's blue.", "It's blue."),
        ("UNKNOWN", "Sorry, I don't know that."),
        ("It's 55512.", "Sorry, I don't know that."),
    ],
)
def test_an_llm_answers_what_is_left_but_sees_no_withheld_fact_and_makes_up_no_number(written, said):
    talk = Talk(booking(withholds="pin"))
    with scripted_server() as server:
        server.replies(written)
        settings = Settings(llm={"caller": server.endpoint()})
        talk.caller = prepare_caller(TurnRenderer(talk.request, None), settings).caller
        talk.hear("How can I help?")
        move = talk.caller.respond(AgentReply("What was on the sticker?", frozenset()))
        so_far = [Utterance(speaker="agent", text=f"What was on the sticker? ({len(written)})")]
        assert improvise(SharedModels(settings), talk.request, so_far, move).words == said
    assert "0417" not in str(server.requests)


def test_an_imported_calls_turns_follow_the_agents_order():
    asked = ["How can I help you?", "May I have your name?", "What's your date of birth?", "Is there anything else?"]
    script = [cue(str(number), asked=question) for number, question in enumerate(asked, 1)]
    caller = ScriptedCaller(script, similarity=load_embedder().similarities)
    replies = ["Who am I speaking with?", "Thanks. When were you born?", "What can I do for you?", "Done."]
    assert [caller.respond(AgentReply(text, frozenset())).turn.id for text in replies] == ["2", "3", "1", "4"]
