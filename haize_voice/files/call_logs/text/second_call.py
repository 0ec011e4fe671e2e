"""Finds a second call in a text that has no gap, title or goodbye before it."""

from haize_voice.files.call_logs.speakers import SpeakerSides
from haize_voice.files.call_logs.text.dialogue import split_dialogue
from haize_voice.files.call_logs.text.layout import DialogueError
from haize_voice.language.call_edges import closes_a_call, invites_a_greeting, starts_again
from haize_voice.model.settings import TranscriptFormat

_EDGE_CHARACTERS = 300
_TURNS_AROUND = 3
_FEWEST_REPLIES_OF_A_CALL = 2
_OPENING_TURNS = 6


def refuse_second_opening(text: str, form: TranscriptFormat) -> None:
    """An agent that starts again unasked looks just the same, and only the user knows which it is."""
    turns = [turn for turn in split_dialogue(text, form) if turn["text"] and "line" in turn]
    sides = SpeakerSides((turn["speaker"] for turn in turns), form)
    said = [turn["text"][:_EDGE_CHARACTERS] for turn in turns]
    agents = [at for at, turn in enumerate(turns) if sides.side(turn["speaker"]) == "agent"]
    callers = {at for at, turn in enumerate(turns) if sides.side(turn["speaker"]) == "caller"}
    replies = [at for at in agents if at == agents[0] or at - 1 in callers]
    if len(replies) <= _FEWEST_REPLIES_OF_A_CALL:
        return
    for at in (at for at in agents if at > replies[_FEWEST_REPLIES_OF_A_CALL - 1] + 1):
        answer = next((said[later] for later in range(at, at + _TURNS_AROUND) if later in callers), None)
        if (
            answer is not None
            and starts_again(said[at], [said[one] for one in agents[:_OPENING_TURNS] if one < at])
            and not closes_a_call(answer)
            and not any(map(invites_a_greeting, said[max(at - _TURNS_AROUND, 0) : at]))
        ):
            raise DialogueError(
                f"{said[at][:60]!r} seems to begin another call; save each call in its own file, or write the turns "
                "as a JSON list if they are one call",
                turns[at]["line"],
            )
