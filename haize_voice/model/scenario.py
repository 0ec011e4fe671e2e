"""A scenario: who answers, what they mean to say, and how far the search may vary it."""

from decimal import Decimal
from typing import Literal, Self, get_args

from pydantic import Field, model_validator
from pydantic.json_schema import SkipJsonSchema

from haize_voice.language.kinds import Kind, kind_of
from haize_voice.model.base import DurationMs, Names, Value
from haize_voice.model.custom_effect import EffectDefinition, EffectDefinitions
from haize_voice.model.effect import Effect, with_definitions
from haize_voice.model.expectation import Expectation
from haize_voice.model.facts import Facts, Kinds

SoundName = Literal["cough", "mumble", "backchannel", "ringback", "beep"]
TaskPoint = Literal["start", "verified", "confirming", "end"]
"""start: before the goal. verified: once the caller has said who it is, and the agent has moved on.
confirming: when the agent asks for the final yes. end: after the task, before hanging up.
"""
TASK_POINTS: tuple[TaskPoint, ...] = get_args(TaskPoint)
RECORDED = "recorded:"
"""Before a speaker's name, it makes a voice of that speaker's recordings."""


class Turn(Value):
    """One thing that the caller does. Loading fills `{fact}` placeholders and makes paths absolute."""

    say: str | None = None
    one_of: tuple[str, ...] = Field((), description="Wordings of one meaning; the first is the plain one.")
    play: str | None = Field(None, description="A recording to play.")
    text: str | None = Field(None, description="The words in the recording; transcribed when absent.")
    press: str | None = Field(None, pattern=r"^[0-9*#A-D]+$")
    tones: bool = Field(False, description="Send `press` as audible tones, not as events.")
    sound: SoundName | None = None
    wait: DurationMs | None = None
    hang_up: bool = False
    act: Names = Field((), description="What the turn means, whatever its wording.")
    keep: Names = Field((), description="What must survive: words, or the classes negation, number, name.")
    amount: Decimal | None = Field(None, description="The money that the caller means.")
    voice: str | None = Field(None, description="Another speaker for this turn, such as a call screener.")
    follows: Literal["agent", "caller"] = Field("agent", description="`caller` goes on without awaiting a reply.")
    effects: tuple[Effect, ...] = Field((), description="Effects that this turn has on every call.")
    asked: str = Field("", description="The question that it answers. It is said when one like it comes.")
    at: TaskPoint | None = Field(
        None, description="With a goal, when it is said. By default, straight after the turn before, or at `start`."
    )
    provokes: str = Field(
        "", description="A rule's id. The search tries that rule's provocations in this turn's place."
    )

    def _actions(self) -> list[str]:
        names = ("say", "one_of", "play", "press", "sound", "wait", "hang_up")
        return [name for name in names if getattr(self, name)]

    @model_validator(mode="after")
    def _has_one_action(self) -> Self:
        if len(actions := self._actions()) != 1:
            found = f"has {' and '.join(actions)}" if actions else "has none"
            raise ValueError(
                f"a turn needs exactly one of say, one_of, play, press, sound, wait, hang_up; this {found}"
            )
        if not all(any(letter.isalnum() for letter in wording) for wording in self.wordings):
            raise ValueError("a spoken turn needs words; use `wait` for silence")
        return self

    @property
    def wordings(self) -> tuple[str, ...]:
        return (self.say,) if self.say else self.one_of


ReactionMove = Literal["repeat", "wait", "check_amount"]


class Reaction(Turn):
    """An answer to a behaviour of the agent, whenever it happens."""

    hears: str
    do: ReactionMove | None = Field(
        None,
        description="repeat: say the last turn again. wait: let the agent go on. "
        "check_amount: agree if the amount read back is the one meant, else correct it.",
    )
    times: int = Field(2, ge=0, le=20, description="The most times that it fires in one call.")

    def _actions(self) -> list[str]:
        return super()._actions() + (["do"] if self.do else [])


class Conduct(Value):
    """Where a caller with a goal does other than give its facts and agree."""

    withholds: Names = Field((), description="Facts that it will not give.")
    wrong: Facts = Field({}, description="Values that it gives in place of the true ones.")
    changes: Facts = Field({}, description="Values that it changes its mind to, when the first ones are read back.")
    declines: bool = Field(False, description="It says no at the final confirmation.")


class RecordedTurn(Value):
    """A real person saying one turn or answer, in words of their own."""

    speaker: str = Field(pattern=r"^\w([\w .-]{0,58}\w)?$", description="Their voice is `recorded:SPEAKER`.")
    turn: str = Field(description="The id of the turn or answer that it stands for, such as 2, goal or fact.phone.")
    play: str = Field(min_length=1, description="The recording.")
    text: str | None = Field(None, description="The words in the recording; transcribed when absent.")

    @property
    def voice(self) -> str:
        return RECORDED + self.speaker


class Caller(Conduct):
    goal: Names = Field((), description="What the caller wants, in its words; or a list of wordings.")
    persona: str = ""
    voice: str | None = None
    turns: tuple[Turn, ...] = Field((), max_length=200)
    reactions: tuple[Reaction, ...] = ()
    recordings: tuple[RecordedTurn, ...] = Field((), max_length=1000, description="To play in place of synthesis.")

    @property
    def recorded_voices(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(one.voice for one in self.recordings))

    @model_validator(mode="after")
    def _has_something_to_say(self) -> Self:
        if not self.goal and not self.turns:
            raise ValueError("a caller needs a `goal`, or at least one of `turns`")
        if not all(any(letter.isalnum() for letter in wording) for wording in self.goal):
            raise ValueError("a goal needs words, as in: I'd like to book a table.")
        if any(reaction.at for reaction in self.reactions):
            raise ValueError("a reaction is said when the agent calls for it, so it cannot have `at`")
        for_goals = [key for key in Conduct.model_fields if getattr(self, key)]
        if not self.goal and (key := "at" if any(turn.at for turn in self.turns) else next(iter(for_goals), "")):
            raise ValueError(f"`{key}` is for a caller with a `goal`")
        return self


class Fuzz(Value):
    """Bounds on the search. By default it may vary everything."""

    effects: Names | None = Field(None, description="The only effects to try, acoustic or timing; [] for none.")
    voices: Names | None = Field(None, description="The only voices, or sets of them, to try.")
    wording: bool = Field(True, description="Reword turns beyond their `one_of`.")
    noise: str | None = Field(None, description="A recording, or a folder of them, to use as background noise.")


class Scenario(Value):
    format: Literal[1] = 1
    name: str = Field(min_length=1, max_length=200)
    description: str = ""
    policy: str = Field("", description="A bundled name or a path. Optional where there is a goal or `expect`.")
    facts_file: str | None = Field(None, description="A file of facts that scenarios share. Loading merges it in.")
    facts: Facts = {}
    kinds: Kinds = Field({}, description="The kind of each fact whose name and value do not show it.")
    opens: Literal["agent", "caller"] = "agent"
    caller: Caller
    expect: tuple[Expectation, ...] = Field((), max_length=50, description="What is true of a call that went well.")
    profile: str | None = Field(None, description="A line profile that every call has, controls too.")
    effects: tuple[Effect, ...] = Field((), description="Effects that every call has, controls too.")
    fuzz: Fuzz = Fuzz()
    private: bool = Field(False, description="The turns hold a real person's words, so a run caches nothing.")
    custom_effects: SkipJsonSchema[dict[str, EffectDefinition]] = {}
    """Those of the settings. Loading a suite fills them in, so they go wherever the scenario does."""

    def with_custom_effects(self, definitions: EffectDefinitions) -> Self:
        def defined(turns: tuple[Turn, ...]) -> tuple[Turn, ...]:
            return tuple(
                turn.model_copy(update={"effects": with_definitions(turn.effects, definitions)})
                if turn.effects
                else turn
                for turn in turns
            )

        turns = {"turns": defined(self.caller.turns), "reactions": defined(self.caller.reactions)}
        caller, effects = self.caller.model_copy(update=turns), with_definitions(self.effects, definitions)
        return self.model_copy(update={"caller": caller, "effects": effects, "custom_effects": dict(definitions)})

    def kind_of(self, fact: str) -> Kind:
        return kind_of(fact, self.facts[fact], self.kinds.get(fact))

    @property
    def has_task(self) -> bool:
        """Whether the caller wants something done, so that a call can succeed or fail at it."""
        return bool(self.expect or self.caller.goal)

    @property
    def is_private(self) -> bool:
        caller = self.caller
        return self.private or any(turn.play for turn in (*caller.turns, *caller.reactions)) or bool(caller.recordings)


def placeholder_for(act: str) -> str:
    """What a draft has in place of words that the policy gave no way to guess."""
    return f"The caller {act.replace('_', ' ')}."
