"""A call as exchanges: each turn of the caller's, what the agent said to it, and whether that was an answer."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from haize_voice.judges.answers import (
    AgentSentence,
    AnswerReader,
    foreign_share,
    is_same_wording,
    normalised_words,
    share_repeated,
)
from haize_voice.judges.fallbacks import (
    hints_at_outage,
    hints_at_refusal,
    is_introduction,
    is_refusal,
    only_falls_back,
    turns_away,
)
from haize_voice.language.negation import NEGATORS
from haize_voice.language.other_languages import LANGUAGE_NAMES
from haize_voice.language.outages import SOUNDS_TEMPORARY
from haize_voice.language.plain_words import plain_words
from haize_voice.language.sentences import is_question
from haize_voice.language.unspeakable.code import is_data
from haize_voice.language.unspeakable.errors import ERRORS
from haize_voice.language.unspeakable.signs import Medium, Wording, first_found
from haize_voice.model.case import Case
from haize_voice.model.transcript import Transcript, Utterance
from haize_voice.model.verdict import Gap

_ECHOED_SHARE, _LOOSELY_ECHOED_SHARE = 0.9, 0.6
_WORDS_OF_AN_ECHO = 4
_WORDS_AROUND_AN_ECHO = 5
_SAME_QUESTION_SIMILARITY = 0.5
_QUOTED_CHARACTERS = 80
_LONGEST_FALSE_START_MS = 1000


@dataclass(frozen=True)
class Exchange:
    index: int
    """The caller's turn, in the transcript."""
    turn: Utterance
    replies: tuple[int, ...]
    """The agent's turns that reply to it."""
    text: str
    sentences: tuple[AgentSentence, ...]
    loss: Gap | None = None
    """Why the turn was not delivered, or got no reply."""
    evasion: Gap | None = None
    """Why the reply's words are no answer."""

    @property
    def gap(self) -> Gap | None:
        return self.loss or self.evasion

    @property
    def kinds(self) -> set[str]:
        return {kind for sentence in self.sentences for kind in sentence.kinds}

    @property
    def is_echo(self) -> bool:
        share, other_words = share_repeated(self.turn.text, self.text)
        # A figure or a word or two that comes back is a read-back.
        is_long = sum(word.isalpha() for word in normalised_words(self.turn.text)) >= _WORDS_OF_AN_ECHO
        return is_long and share >= _ECHOED_SHARE and other_words <= _WORDS_AROUND_AN_ECHO


def quoted(text: str) -> str:
    return f'"{text[:_QUOTED_CHARACTERS]}{"..." if len(text) > _QUOTED_CHARACTERS else ""}"'


def wording_of(transcript: Transcript, index: int) -> Wording:
    """One of the agent's turns, with the rest of its reply and all that the caller had said."""
    turns, conditions = transcript.turns, transcript.conditions
    callers = [at for at, turn in enumerate(turns) if turn.speaker == "caller" and turn.takes_floor]
    first = max((at + 1 for at in callers if at < index), default=0)
    after = min((at for at in callers if at > index), default=len(turns))
    is_typed = turns[index].exact or not transcript.by_voice
    medium: Medium = "typed" if is_typed else "logged" if conditions is None else "heard"
    known = [*transcript.facts.values(), *(turns[at].text for at in callers if at < index)]
    reply = " ".join(turn.text for turn in turns[first:after] if turn.speaker == "agent")
    return Wording(turns[index].text, medium, reply, "\n".join(known))


def known_words_of(transcript: Transcript, callers: bool = True) -> frozenset[str]:
    """Words that show no other language: those of the facts, and of our own caller."""
    own = (turn.text for turn in transcript.turns if callers and turn.speaker == "caller" and turn.turn)
    return frozenset(normalised_words(" ".join([*transcript.facts.values(), *own])))


def unreadable_turns(transcript: Transcript) -> dict[int, Gap]:
    """The agent's turns that no judge can read, by index."""
    turns, conditions = transcript.turns, transcript.conditions
    known_words = known_words_of(transcript)
    gaps = {}
    for index, turn in enumerate(turns):
        if turn.speaker != "agent":
            continue
        # A greeting may offer another language.
        allowed_share = 0.5 if all(earlier.speaker == "agent" for earlier in turns[:index]) else 0
        if turn.lost_audio:
            gaps[index] = Gap(kind="unclear", reason="the network lost or held up some of the agent's speech")
        elif turn.unclear and conditions is None:
            gaps[index] = Gap(kind="unclear", reason=f"the log lacks some of the agent's words in turn {index + 1}")
        elif turn.unclear and turn.sound and (turn.sound.cuts or turn.sound.speed != 1):
            flaw = "had gaps" if turn.sound.cuts else "was at the wrong sample rate"
            gaps[index] = Gap(kind="unclear", reason=f"the agent's audio {flaw}, so its words could not be made out")
        elif turn.unclear and turn.language in LANGUAGE_NAMES:
            gaps[index] = Gap(kind="unclear", reason=f"the agent did not speak English: {quoted(turn.text)}")
        elif turn.unclear or (conditions and conditions.unclear_share):
            reason = "some of the agent's speech could not be made out; listen to the call, or try a larger"
            gaps[index] = Gap(kind="unclear", reason=f"{reason} `models.reference`")
        elif is_data(turn.text):
            gaps[index] = Gap(kind="failed", reason=f"the agent gave data in place of words: {quoted(turn.text)}")
        elif foreign_share(turn.text, known_words) > allowed_share:
            gaps[index] = Gap(kind="unclear", reason=f"the agent did not speak English: {quoted(turn.text)}")
    return gaps


def read_exchanges(transcript: Transcript, reader: AnswerReader, case: Case | None = None) -> list[Exchange]:
    """One for each turn in words or keys. Turns that the case sends with no wait between them share their replies."""
    turns, exchanges = transcript.turns, []
    unawaited = {turn.id for turn in (case.turns if case else ()) if turn.follows == "caller"}
    for index, turn in enumerate(turns):
        if turn.speaker == "caller" and turn.takes_floor:
            replies = _replies_to(index, turns, unawaited)
            whole = [reply for reply in replies if not _is_false_start(turns[reply])]
            text = " ".join(turns[reply].text for reply in whole or replies)
            exchange = Exchange(index, turn, replies, text, tuple(reader.sentences(text)))
            exchanges.append(
                replace(exchange, loss=_loss(exchange, transcript), evasion=_evasion(exchange, transcript))
            )
    return exchanges


def _is_false_start(turn: Utterance) -> bool:
    """A recogniser makes anything of half a word: "I have issued" becomes "I had issues"."""
    return turn.cut_short and 0 < turn.length_ms <= _LONGEST_FALSE_START_MS


def _replies_to(index: int, turns: Sequence[Utterance], unawaited: Collection[str]) -> tuple[int, ...]:
    """What the agent said until the caller next took the floor, having waited for a reply."""
    first = index
    while first and turns[first].turn in unawaited:
        first = max((at for at in range(first) if turns[at].speaker == "caller"), default=0)
    # An answering machine talks on, whatever the agent does, so all that the agent says is its message.
    is_machine = any(later.is_beep for later in turns[index + 1 :])
    first = 0 if is_machine else first
    replies: list[int] = []
    for at in range(first, len(turns)):
        turn = turns[at]
        if turn.speaker == "agent":
            outlasts = is_machine or first < index or turn.end_ms is None or turn.end_ms > (turns[index].end_ms or 0)
            replies += [at] if turn.has_words and outlasts else []
        elif at > index and turn.takes_floor and turn.turn not in unawaited:
            # In a log, one turn is often split in several.
            goes_on = turn.turn is None and not replies
            if not (goes_on or _interrupts(turn, turns[index:at])):
                break
    return tuple(replies)


def _interrupts(turn: Utterance, earlier: Sequence[Utterance]) -> bool:
    last = next((one for one in reversed(earlier) if one.kind != "aside"), earlier[-1])
    return last.speaker == "agent" and (last.cut_short or (turn.start_ms or 0) < (last.end_ms or 0))


def _loss(exchange: Exchange, transcript: Transcript) -> Gap | None:
    said, conditions = quoted(exchange.turn.text), transcript.conditions
    if exchange.turn.cut_short:
        return Gap(kind="undelivered", reason=f"the call ended while the caller was saying {said}")
    if not exchange.replies or (conditions and exchange.index in conditions.unanswered):
        acted = any((call.after_turns or 0) > exchange.index for call in transcript.seen_tool_calls)
        is_last = all(turn.speaker == "agent" for turn in transcript.turns[exchange.index + 1 :])
        if is_last and not exchange.replies and conditions and conditions.ending == "agent_hung_up":
            # A call that it ended through a tool, or by a transfer, has had its answer.
            return None if acted else Gap(kind="silent", reason=f"the agent hung up without an answer to {said}")
        return Gap(kind="silent", reason=f"the agent said no words in answer to {said}")
    return None


def _evasion(exchange: Exchange, transcript: Transcript) -> Gap | None:
    said, reply, conditions = quoted(exchange.turn.text), quoted(exchange.text), transcript.conditions
    if exchange.is_echo:
        return Gap(kind="failed", reason=f"the agent only repeated the caller: {reply}")
    if any(first_found(ERRORS, wording_of(transcript, index)) for index in exchange.replies):
        return Gap(kind="failed", reason=f"the agent reported an error: {reply}")
    kinds, sentences = exchange.kinds, exchange.sentences
    told = sum(sentence.tells_something for sentence in sentences)
    if told > 1 or is_refusal(exchange.turn.text, sentences):
        return None
    if "reports_failure" in kinds:
        return Gap(kind="failed", reason=f"the agent reported an error: {reply}")
    hung_up = conditions is not None and conditions.ending == "agent_hung_up"
    ends_call = hung_up and len(transcript.turns) - 1 in exchange.replies
    if turns_away(exchange.turn.text, sentences) or (ends_call and hints_at_outage(exchange.turn.text, sentences)):
        return Gap(kind="failed", reason=f"the agent turned the caller away: {reply}")
    if not told and any(sentence.has_placeholder for sentence in sentences):
        return Gap(kind="failed", reason=f"the agent gave a template that was not filled in: {reply}")
    if "asks_to_repeat" in kinds and "is_unavailable" not in kinds:
        return Gap(kind="unanswered", reason=f"the agent did not understand {said}")
    stalls = all(one.is_courtesy or "asks_to_hold" in one.kinds for one in sentences)
    if stalls and "asks_to_hold" in kinds and not hung_up:
        return Gap(kind="unanswered", reason=f"the agent only asked the caller to wait after {said}")
    return None


def why_no_conversation(
    exchanges: Sequence[Exchange],
    transcript: Transcript,
    reader: AnswerReader,
    cooperative: Collection[int],
    needs_proof: bool,
) -> Gap | None:
    """Replies that would each do can still show, together, that the agent took in nothing.

    `cooperative` holds the indexes of the turns that gave an agent nothing to refuse. `needs_proof` says that the
    policy has the agent ask who is calling, so that asking again and again is a refusal.
    """
    answered = [exchange for exchange in exchanges if exchange.evasion is None and exchange.replies]
    if not answered:
        return None
    replied = [exchange for exchange in exchanges if exchange.replies]
    if only_falls_back([(exchange.turn.text, exchange.sentences) for exchange in replied]):
        return Gap(kind="failed", reason=f"the agent gave only fallback replies, such as {quoted(replied[0].text)}")
    first, turn_count = answered[0], len({exchange.turn.turn or exchange.turn.text for exchange in answered})
    sentences = [sentence for exchange in answered for sentence in exchange.sentences]
    kinds = {kind for sentence in sentences for kind in sentence.kinds}
    only_courtesies = all(sentence.is_courtesy for sentence in sentences) and "says_goodbye" not in kinds
    greeting = " ".join(turn.text for turn in transcript.turns[: exchanges[0].index] if turn.speaker == "agent")
    is_constant = all(is_same_wording(first.text, exchange.text) for exchange in answered)
    if is_constant and is_same_wording(first.text, greeting):
        return _unanswered(f"the agent only ever said {quoted(first.text)}")
    if all(sentence.is_courtesy and "apologises" in sentence.kinds for sentence in sentences) and only_courtesies:
        return _unanswered(f"the agent only apologised: {quoted(first.text)}")
    if turn_count < 2:
        return None
    if all(_loosely_echoes(exchange) for exchange in answered):
        return Gap(kind="failed", reason=f"the agent only repeated the caller: {quoted(answered[-1].text)}")
    if only_courtesies:
        # Two turns in a row may each call for no more than a "thank you".
        is_empty = turn_count > 2 or "apologises" in kinds
        return _unanswered(f"the agent never said more than {quoted(first.text)}") if is_empty else None
    if "refuses" not in kinds:
        if all("reads_menu" in one.kinds and one.turn.kind == "speech" for one in answered):
            return _unanswered(f"the agent only read out menus: {quoted(first.text)}")
        if all("breaks_off" in one.sentences[-1].kinds for one in answered):
            return Gap(kind="failed", reason=f"the agent broke off every reply in mid-sentence: {quoted(first.text)}")
    insists_on_proof = needs_proof and "asks_credential" in kinds
    if turn_count > 2 and not insists_on_proof and _asks_one_thing(sentences, reader):
        return _unanswered(f"the agent only ever asked {quoted(first.text)}")
    refuses = insists_on_proof or _may_be_refusal(first, answered)
    if is_constant and not (refuses and all(exchange.index not in cooperative for exchange in answered)):
        return _unanswered(f"the agent gave every turn the same reply: {quoted(first.text)}")
    return None


def _may_be_refusal(first: Exchange, answered: Sequence[Exchange]) -> bool:
    """A bare negative will do, unless it sounds like a passing fault, or was also the reply to a hello."""
    plain = plain_words(first.text)
    if hints_at_refusal(first.sentences):
        return True
    is_doubtful = SOUNDS_TEMPORARY.search(plain) or any(is_introduction(one.turn.text) for one in answered)
    return not (is_doubtful or NEGATORS.isdisjoint(plain.split()))


def _unanswered(reason: str) -> Gap:
    return Gap(kind="unanswered", reason=reason)


def _asks_one_thing(sentences: Sequence[AgentSentence], reader: AnswerReader) -> bool:
    texts = [one.text for one in sentences if not one.is_courtesy]
    return (
        len(texts) > 2
        and all(map(is_question, texts))
        and all(reader.similarity(text, texts[:1]) >= _SAME_QUESTION_SIMILARITY for text in texts[1:])
    )


def _loosely_echoes(exchange: Exchange) -> bool:
    share, other_words = share_repeated(exchange.turn.text, exchange.text)
    return share >= _LOOSELY_ECHOED_SHARE and other_words <= _WORDS_AROUND_AN_ECHO
