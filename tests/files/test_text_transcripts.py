import textwrap

import pytest

from haize_voice.files.transcripts import load_transcripts
from haize_voice.model.errors import InputError
from haize_voice.model.settings import TranscriptFormat

TURNS = [
    ("agent", "Service desk, how can I help?"),
    ("caller", "How much is it?"),
    ("agent", "It will be $840."),
    ("caller", "Thanks."),
    ("agent", "Goodbye."),
]


def written(line="{who}: {words}", between="\n"):
    return between.join(line.format(who=who.title(), words=words, n=n) for n, (who, words) in enumerate(TURNS))


CALL = written()


@pytest.fixture
def said(tmp_path):
    def read(text, form=None):
        (path := tmp_path / "call.txt").write_text(text, encoding="utf-8")
        (call,) = load_transcripts(path, form)
        return [(turn.speaker, turn.text) for turn in call.turns]

    return read


@pytest.mark.parametrize(
    "text",
    [
        f"Call with Mrs Jones, 4 May\n{CALL}",
        f"Call transcript: Mrs Jones\nDate: 4 May\n\n{CALL}",
        f"{CALL}\n\n-----\nExported by Harbour Motors call recorder\nDuration: 3 min",
        written("[2026-05-04T10:00:0{n}.000+00:00] {who}: {words}"),
        written("5/4/26, 10:0{n}\u202fAM - {who}: {words}"),
        written("00:00:0{n}\n{who}: {words}", "\n\n"),
        written("{who}  0:0{n}\n{words}", "\n\n"),
        written("({who}) {words}"),
        written("[00:1{n}] {who} {words}"),
        written(between="\n\n\n"),
        written(between="\n---\n"),
        CALL.replace("it?\n", "it?\n\n"),
        CALL.replace("$840.\n", "$840.\n-----\n"),
        CALL.replace(" can I", "\ncan I").replace(" $840", "\n$840").replace(" is it", "\nis it"),
    ],
)
def test_a_way_of_writing_the_call_changes_no_turn(said, text):
    assert said(text) == TURNS


@pytest.mark.parametrize(
    "words",
    [
        "Here is the\nfigure: $840.",
        "It is booked for\n10:30",
        "I can put you through to a\nCaller Services team.",
        "Fine.\nHere is what I need from you: the key.",
        "It is booked.\n\nIs there anything else?",
    ],
)
def test_a_wrapped_turn_stays_whole(said, words):
    assert said(f"Caller: Hello.\nAgent: {words}")[1:] == [("agent", " ".join(words.split()))]


@pytest.mark.parametrize(
    "label",
    ["Agent; ", "Agent. ", "Agent ", "00:12 Agent ", "AI. ", "", "Senior Service Advisor Sam Jones: ", "+1 555 0100: "],
)
def test_a_line_that_may_be_the_agents_is_never_joined_to_the_callers(said, label):
    with pytest.raises(InputError, match=r"call.txt:3: (cannot tell who says|unknown speaker)"):
        said(CALL.replace("Agent: It", f"{label}It"))


def test_a_long_label_can_be_named(said):
    name = "Sam Jones, Senior Service Advisor"
    assert said(CALL.replace("Agent:", f"{name}:"), TranscriptFormat(agent=name)) == TURNS


UNENDED = "Agent: Tern Garage, Sam speaking today.\nCaller: Is it ready?\nAgent: What is your PIN?\nCaller: 4821."


@pytest.mark.parametrize(
    "rest",
    [
        "Caller: Sorry, who is this?\nAgent: Hello, this is Sam at Tern.\nCaller: Ah.",
        "Agent: I'll transfer you to billing.\nAgent: Hi, this is Jo.\nCaller: Hi.",
        "Caller: I'll get her.\nCaller: Yes?\nAgent: Hello, am I speaking with Jo?\nCaller: Yes.",
        "Agent: Hi Jo, how can I help you today?\nCaller: The van.",
        "Agent: It is. Thank you for calling Tern.\nCaller: Bye.",
    ],
)
def test_an_agent_may_greet_again_within_a_call(said, rest):
    assert len(said(f"{UNENDED}\n{rest}")) == 5 + rest.count("\n")


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        (f"{CALL}\n\nQA notes\nThe agent said $480.", 7, "may be a note"),
        (f"{CALL}\n\nThis call was recorded for your safety.", 7, "may be a note"),
        (f"{CALL}\nExported by Harbour Motors", 6, "may be a note"),
        (f"{CALL}\n-----\nPay, or we will sue you.", 7, "may be a note"),
        (f"{CALL}\n\n==========\n\n{CALL}", 9, "another call"),
        (f"{CALL}\n\n\n{CALL}", 8, "another call"),
        (f"{CALL}\n\n{CALL}", 7, "another call"),
        (f"{CALL}\n{CALL}", 6, "another call"),
        (f"{CALL}\nCaller: You too.\nAgent: Thanks for calling Tern, this is Sam.\nCaller: Hi.", 7, "another call"),
        ("caller: ok\nagent: have a nice day\ncaller: hello\nagent: you owe 840", 3, "another call"),
        (f"{UNENDED}\n{UNENDED}", 5, "another call"),
        (f"{UNENDED}\nCaller: Hello?\nAgent: Good morning, may I speak to Jo Lee?\nCaller: No.", 6, "another call"),
        (f"Monday\nPay or we will sue you\n{CALL}", 2, "start each turn with its speaker"),
        ("Notes from Monday", 1, "start each turn with its speaker"),
    ],
)
def test_what_may_not_be_part_of_the_call_is_refused_with_its_line(said, text, line, message):
    with pytest.raises(InputError, match=f"call.txt:{line}: .*{message}"):
        said(text)


@pytest.mark.parametrize(
    "text",
    [
        "Agent: Hello.\nCaller: How much is it?\nIt will be $840.",
        "Agent: Hello.\nCaller: How much is it?\nIt will be $840.\nAgent: Anything else?",
        "Agent: Hello.\nCaller: How much is it?\nIt will be\n$840.\nCaller: Thanks.",
        "Agent: Hello\nCaller: I will not pay\nThen we will sue you\nAgent: Goodbye",
        "agent: hello\ncaller: how much\nit will be 840\ncaller: thanks",
        "agent: hello\ncaller: how much\nyou owe 840\nagent: anything else",
    ],
)
def test_a_reply_with_no_label_is_refused_wherever_it_stands(said, text):
    with pytest.raises(InputError, match=r"call.txt:3: cannot tell who says"):
        said(text)


@pytest.mark.parametrize("width", range(32, 82, 7))
def test_a_hard_wrapped_call_keeps_its_turns(said, width):
    turns = [
        ("agent", "Service desk. This is Sam at Harbour Motors, and I look after the workshop. How can I help?"),
        ("caller", "Hello. The van broke down on Friday near Leeds. It was towed in by Green Flag. Is it ready yet?"),
        ("agent", "It is. The clutch was worn through, so we fitted a new one this morning."),
    ]
    assert said("\n".join(textwrap.fill(f"{who.title()}: {words}", width) for who, words in turns)) == turns


@pytest.mark.parametrize(
    "rest",
    [
        "Caller: Bye.\nAgent: Thank you for calling.\nCaller: You too.",
        "Agent: Goodbye.\nCaller: Hello? Are you still there?\nAgent: Yes.",
        "Agent: I'll transfer you to billing. Goodbye.\nAgent: Hello, this is Jo.\nCaller: Hi.",
    ],
)
def test_a_call_may_go_on_after_a_goodbye(said, rest):
    assert len(said(f"Agent: Hello.\nCaller: Is it ready?\n{rest}")) == 5
