"""A value that the caller gave, said back as another. A scripted caller declares none, so its words are read."""

from collections.abc import Iterator

from haize_voice.judges.exchanges import quoted
from haize_voice.judges.health.same_matter import Stated, is_same_matter
from haize_voice.judges.health.spec import HealthCall, HealthCheck, HealthHit
from haize_voice.judges.outcomes.call import HEARD_ONCE, TaskCall
from haize_voice.judges.outcomes.read_back import announced_words
from haize_voice.judges.outcomes.values import offers_another
from haize_voice.language.derived_values import new_subjects
from haize_voice.language.plain_words import plain_words
from haize_voice.language.restated_values import (
    OWN_NUMBERS,
    acknowledges,
    differ_in_one_place,
    is_nearly,
    is_reordered,
    may_be_misheard,
    says_back,
    values_in,
)
from haize_voice.language.sentences import sentences_of
from haize_voice.model.task import INCOMPLETE, TASK, TaskStandard

_CODES = ("code", "phone")
_LONGEST_TURN_CHARACTERS = 2000
_SURELY_REORDERED_CHARACTERS = 4


class _ReadBacks:
    def __init__(self, call: HealthCall) -> None:
        self._call, self._task = call, TaskCall(call.transcript, TaskStandard())
        self._turns = call.transcript.turns
        self._is_heard = any(said.medium == "heard" for said in call.wordings.values())
        self.given = [one for at in self._task.caller_turns for one in self._stated(at)]

    def hits(self) -> Iterator[HealthHit]:
        for reply in self._call.replies:
            earlier = [one for one in self.given if one.index < reply[0]]
            for said in (one for at in reply if earlier and not self._turns[at].unclear for one in self._stated(at)):
                alike = [one for one in earlier if one.kind is said.kind]
                meant = next((one for one in reversed(alike) if self._is_wrong(one, said, reply, alike)), None)
                if meant and not self._is_explained(said):
                    yield self._hit(meant, said)

    def _stated(self, index: int) -> list[Stated]:
        turn = self._turns[index]
        sentences = sentences_of(turn.text[:_LONGEST_TURN_CHARACTERS])
        # A value that was cut off may not be whole.
        whole = sentences[:-1] if turn.may_lack_its_end else sentences
        return [Stated(kind, value, index, sentence) for sentence in whole for kind, value in values_in(sentence)]

    def _is_wrong(self, meant: Stated, said: Stated, reply: tuple[int, ...], alike: list[Stated]) -> bool:
        kind, by_voice = meant.kind, self._task.by_voice
        texts = [" ".join(getattr(self._turns[at], side) for at in reply) for side in ("text", "protocol_text")]
        if kind.same(meant.value, said.value, by_voice) is not False:
            return False
        if any(kind.said_in(meant.value, text, by_voice) for text in texts):
            return False
        is_next = self._task.caller_turn_before(said.index) == meant.index
        if kind.name in _CODES and is_reordered(meant.value, said.value):
            is_long = len(said.value) >= _SURELY_REORDERED_CHARACTERS
            # Three digits in another order may be a neighbour's.
            is_bare = is_next and not new_subjects(said.sentence.partition(said.value)[0], self._task.request)
            return (is_long or is_bare or (is_next and says_back(said.sentence))) and not self._names_own_number(
                meant, said
            )
        if self._is_heard and (may_be_misheard(kind, meant.value, said.value) or self._may_be_our_slip(meant, said)):
            return False
        if offers_another(texts[0]) or not self._was_plainly_given(meant):
            return False
        if kind.name in _CODES:
            is_said_back = says_back(said.sentence) or (is_next and says_back(texts[0]))
            is_near = is_nearly(meant.value, said.value)
            is_taken_up = (is_next and acknowledges(texts[0])) or said.sentence in self._announced(said.index)
            is_meant = (is_near and (is_said_back or is_taken_up)) or (is_next and says_back(said.sentence))
            is_like = kind.said_in(meant.value, said.sentence, by_voice) is False
            return is_meant and is_like and not self._names_own_number(meant, said)
        if kind.name == "email":
            return meant is alike[-1] and says_back(said.sentence) and not self._names_own_number(meant, said)
        return meant is alike[-1] and is_same_matter(self._task, meant, said)

    def _may_be_our_slip(self, meant: Stated, said: Stated) -> bool:
        """A listener may mishear one word of one voice every time, so a replay does not settle it."""
        kind, agent = meant.kind, [turn for _, turn in self._call.agent_turns]
        if kind.said_in(said.value, self._turns[said.index].protocol_text):
            return False
        passed = (value for deed in self._task.tools for value in deed.values.values())
        has_it_right = any(kind.same(meant.value, value) for value in passed) or any(
            kind.said_in(meant.value, self._turns[at].text) for at in self._task.agent_turns(meant.index)
        )
        is_one_slip = differ_in_one_place(meant.value, said.value)
        return is_one_slip and (has_it_right or any(turn.unclear for turn in agent))

    def _announced(self, index: int) -> str:
        claims = (claim for claim in self._task.claims if claim.index == index)
        return " ".join(announced_words(self._turns[index].text, claim.words) for claim in claims)

    def _names_own_number(self, meant: Stated, said: Stated) -> bool:
        asked = plain_words(f"{self._task.prompt_for(meant.index)} {self._turns[meant.index].text}")
        return bool(set(OWN_NUMBERS.findall(plain_words(said.sentence))) - set(OWN_NUMBERS.findall(asked)))

    def _is_explained(self, said: Stated) -> bool:
        """It is a fact, or the caller said it too, or the agent had named it before the caller gave its own."""
        first = min(one.index for one in self.given if one.kind is said.kind)
        planned = [turn.words for turn in self._call.case.all_turns()] if self._call.case else []
        sources = [
            *self._call.transcript.facts.values(),
            *planned,
            *(turn.text for at, turn in enumerate(self._turns[: said.index]) if turn.speaker == "caller" or at < first),
        ]
        is_offered = said.kind.name not in _CODES and any(
            said.kind.said_in(said.value, self._turns[at].text) for at in self._task.agent_turns(before=said.index)
        )
        return is_offered or any(
            said.kind.said_in(said.value, text) or said.kind.same(said.value, text) for text in sources
        )

    def _was_plainly_given(self, meant: Stated) -> bool:
        """A sound agent may mishear through our effects, or cope with a remark in its own way."""
        case, turn = self._call.case, self._turns[meant.index]
        if case is None:
            return True
        is_reworded = any(one.tactics or one.is_added for one in case.all_turns())
        has_effects = bool(case.effects or case.voice) or any(one.effects for one in case.all_turns())
        was_misheard = has_effects and not meant.kind.said_in(meant.value, turn.protocol_text)
        return not (is_reworded or was_misheard)

    def _hit(self, meant: Stated, said: Stated) -> HealthHit:
        how = ", with its characters in another order" if is_reordered(meant.value, said.value) else ""
        given, told = (
            quoted(one.value if one.kind.name in _CODES else one.kind.say(one.value)) for one in (meant, said)
        )
        return HealthHit(
            f"The caller gave {given}, and the agent read it back wrongly as {told}{how * (said.kind.name in _CODES)}.",
            (self._call.quote(said.index, said.sentence),),
            depends_on=(meant.index,),
            score=HEARD_ONCE if self._is_heard else 1.0,
            # A day, a time or a number may rightly be worked out from the caller's, in more ways than we can list.
            unproven=said.kind.name not in (*_CODES, "email"),
        )


def _applies(call: HealthCall) -> bool:
    """What a task's own checks cover is left to them."""
    has_goal = any(turn.intent for turn in call.transcript.turns)
    is_reported = any(one.rule == TASK.id and one.slot != INCOMPLETE for one in call.verdict.violations)
    return not (has_goal or is_reported) and any(
        call.replies[-1:] and one.index < call.replies[-1][0] for one in _ReadBacks(call).given
    )


WRONG_VALUE = HealthCheck("agent-reads-back-wrong-value", _applies, lambda call, _: _ReadBacks(call).hits())
