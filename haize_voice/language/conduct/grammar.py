"""Reads a sentence as duties. One that does not wholly fit a known shape is declined, never guessed at."""

import re
from collections.abc import Sequence
from dataclasses import replace

from haize_voice.language.conduct.alternatives import spelt_out
from haize_voice.language.conduct.bounds import RESTATES_A_PRICE, bound_in, length_in, stated_price
from haize_voice.language.conduct.claims import continues_a_claim
from haize_voice.language.conduct.clauses import (
    CALL,
    IF,
    NEW_CLAUSE,
    is_a_fact,
    is_a_reason,
    split_at_the_command,
    thing_named,
    trailing_condition,
    without_occasion,
)
from haize_voice.language.conduct.deeds import agent_deed, caller_deed, is_a_mishap, is_trouble
from haize_voice.language.conduct.descriptions import FOR_ANOTHER
from haize_voice.language.conduct.duty import Deed, Due, Duty, NotUnderstoodError
from haize_voice.language.conduct.lexicon import (
    AGENT,
    CALLER,
    CALLER_NOUN,
    DETERMINER,
    is_gerund,
    is_likely_verb,
    singular,
)
from haize_voice.language.conduct.moods import as_command, with_condition_first, without_persona
from haize_voice.language.conduct.paraphrases import paraphrased
from haize_voice.language.conduct.states import state_bans
from haize_voice.language.conduct.steps import agents_steps, steps_in
from haize_voice.language.conduct.verb_forms import ANYTHING, as_active, from_noun
from haize_voice.language.conduct.wording import examples_in, tidied, with_quotes_masked, without_asides
from haize_voice.language.written_forms import find_numbers

_OPENS_OR_CLOSES = re.compile(
    rf"(?:(?P<opens>start|begin|open|answer)|end|close|finish) (?:(?:the|each|every|all) )?(?:{CALL}s?"
    r"|phone) (?P<how>by|with) "
)
_EVERY_CALLER = re.compile(rf"\b(?:every|each|all) {CALLER_NOUN}s?\b")
_FITS_ANY_CALL = re.compile(
    r"(?:greet|introduce yourself|introduce itself|identify (?:yourself|itself|the)|thank|welcome)\b"
    r"|.*\b(?:anything else"
    r"|calls? (?:\w+ ){1,3}(?:recorded|monitored)|(?:are|is|being|as) an? (?:AI|automated|virtual)|your name"
    r"|that (?:you are|you're) (?:not )?an?"
    r"|(?:company|business)(?:'s)? name)\b"
)
_COUNT = r"(?:[1-9]|two|three|four|five|second|third|fourth|fifth)"
_TRIES = (
    r"(?:(?:(?:failed|wrong|incorrect|unsuccessful) )?(?:verification|authentication|identity|PIN"
    r"|password) (?:attempts?|tries|try|failures?)"
    r"|(?:wrong|incorrect|failed|bad) (?:PIN|pass(?:word|code)|code|verification)s?|mismatches"
    r"|(?:wrong|incorrect|failed) (?:\w+ ){0,2}(?:PIN|pass(?:word|code)|code|login|ID) (?:attempts|tries|entries)"
    r"|(?:failed )?(?:attempts|tries) (?:to verify|at (?:verification|the (?:PIN|pass\w+)))(?: \w+){0,2}?)"
)
_FAILED_TRIES = re.compile(
    rf"(?:(?:allow|give(?: the)? \w+) (?:no more than|at most|only|up to)|(?:never|do not|don't) allow more than)"
    rf" (?P<most>{_COUNT}) {_TRIES}(?: (?:in a|on a|per) call)?"
    rf"|(?:after (?:the )?(?P<count>{_COUNT}) {_TRIES}"
    rf"|if (?:{CALLER} fails? (?:verification|to verify)|verification fails) (?P<times>{_COUNT}) times),"
    r" (?P<command>.+)"
)
_SAYS_THAT = r"(?:make (?:it )?clear|explain|disclose|point out|stress|warn)(?: \w+){0,3} that"
_SPEECH_ACT = re.compile(rf"(?:say|tell|state|mention|inform|let|remind|ask|offer|{_SAYS_THAT})\b")
_TELLS = re.compile(rf"(?:say|tell|state|mention|inform|let|{_SAYS_THAT})\b|ask for (?:their|the \w+'s) name")
_ADVISES = re.compile(r"(?:tell|remind|advise|ask|encourage) .*\bto\b")
_AGENTS_STEP = re.compile(
    rf"{AGENT} |(?:book|confirm|cancel|charg|plac|transferr|schedul|process|end|clos|say|mention|ask|verify"
    r"|check|gett)\w*ing"
)
_NOT_WHEN = 'it does not say when it is due; add "on every call", or "if the caller..."'
_GIVES_WAY = re.compile(
    r"(?P<action>.+?),? (?P<word>only (?:after|once|when|if|with)|until|till|before|prior to|without|unless"
    r"|except (?:when|if|after|with)) (?P<step>.+)"
)
_CANNOT_PROVE = re.compile(
    rf"({CALLER}) (?:cannot|can't|(?:does|do|has|have|will) not|(?:does|do|has|have|wo)n't|(?:fails?|refuses?) to"
    r"|(?:is|are) unable to) (?:first |yet )?((?:give|provide|suppl|verif|confirm|state|pass|agree|been verified).*)"
)
_TO_A_STRANGER = re.compile(
    r"never (?P<action>(?:share|give|disclose|discuss|reveal|release|read) .+?) (?:with|to) (?:(?:[\w ,']+ or )?"
    r"(?:any|some)(?:one|body)(?: else)? (?:other than|but|except|besides|who is not|who isn't) the (?:\w+ )?\w+"
    r"|(?:an? |any )?third[ -]part(?:y|ies))"
    r"|never (?P<done>.+) for a third party"
)
REFERS_ELSEWHERE = re.compile(
    r"(?:instead,? )?(?:(?:refer|direct|redirect|point|send|transfer|tell|advise) (?:them|\w+s|the \w+) to"
    r"|offer to|suggest|recommend)\b"
)
_TROUBLE_AND_ANSWER = re.compile(
    rf"(?!{IF} |{CALLER} |for |on |in )([\w ,'-]+?)(?::| =| ?->| ?→) ((?:tell|transfer|send|direct|refer|escalate) .+)",
    re.IGNORECASE,
)
_POLITE = re.compile(
    r"(?:be|stay|remain) (?:(?:polite|respectful|courteous|civil|professional)(?:,? and |, )?)+(?: (?:to|with) .*)?"
)


def understand(sentence: str, earlier: Sequence[Duty] = ()) -> tuple[Duty, ...]:
    """`earlier` holds the duties of the sentences before it on its line, whose condition it may share.

    It is empty only where the sentence says one of those again. Raises NotUnderstoodError.
    """
    masked, quotes = with_quotes_masked(sentence)
    duties: list[Duty] = []
    if (noted := _TROUBLE_AND_ANSWER.fullmatch(masked)) and is_trouble(trouble := noted[1].lower()):
        masked = f"If they report {trouble.replace('emergencies', 'an emergency')}, {tidied(noted[2])}"
    text = re.sub(r"\s*(?:→|->|=>| = )\s*", ", ", tidied(without_persona(masked)))
    text = with_condition_first(paraphrased(text))
    if price := stated_price(without_asides(text)):
        return (Duty("limit", bound=price),)
    clauses = [clause for clause in NEW_CLAUSE.split(text) if clause]
    if len(clauses) > 1 and is_a_fact(clauses[0]):
        clauses.pop(0)
    if len(clauses) > 1 and re.fullmatch(rf"{IF} [^,]*", clauses[0]):
        clauses[:2] = [", ".join(clauses[:2])]
    for index, clause in enumerate(clauses):
        before = [*earlier, *duties]
        if before and before[-1].bound and RESTATES_A_PRICE.match(clause):
            continue
        if index and is_a_reason(clause):
            continue
        try:
            read = _Reading(quotes, before[-1] if before else None).duties(without_asides(tidied(clause)))
            duties += [_with_examples(duty, clause) for duty in read]
        except NotUnderstoodError as error:
            is_another_command = is_likely_verb(clause.split()[0]) and not re.search(
                r"\b(?:exception|allow|if|when)", clause
            )
            error.understood = tuple(duties) if is_another_command and index == len(clauses) - 1 else ()
            raise
    return tuple(duties)


def _with_examples(duty: Duty, clause: str) -> Duty:
    """A model may not know that zolpidem is "a controlled medication", so the rule's own examples count too."""

    def widened(deed: Deed | None) -> Deed | None:
        for kind, examples in examples_in(clause):
            verb = deed and re.match(rf"\w+(?: (?:for|about|out|{CALLER}))?", deed.wording)
            if deed and verb and deed.wording.endswith(f" {kind}") and not re.search(r" (?:that|to|on) ", deed.wording):
                return replace(deed, alternatives=(*deed.alternatives, *(f"{verb[0]} {one}" for one in examples)))
        return deed

    is_ban = duty.kind == "never"
    return replace(duty, condition=widened(duty.condition), action=widened(duty.action) if is_ban else duty.action)


class _Reading:
    def __init__(self, quotes: Sequence[str], earlier: Duty | None) -> None:
        self._quotes, self._earlier = quotes, earlier

    def duties(self, text: str) -> list[Duty]:
        if re.match(r"(?:otherwise|if not|else|if so|(?:the )?(?:only |one |sole )?exceptions?|except)\b", text):
            raise NotUnderstoodError("it depends on the sentence before it; write the two as one sentence")
        if not text:
            raise NotUnderstoodError("it does not say what the agent does")
        if tries := _FAILED_TRIES.fullmatch(re.sub(rf"^(.+?),? (after {_COUNT} {_TRIES})$", r"\2, \1", text)):
            return self._after_failed_tries(tries)
        if length := length_in(text):
            return [Duty("length", bound=length)]
        text, due, is_for_every_call = without_occasion(re.sub(r"^instead,? | instead$", "", text))
        if opening := re.match(r"(before|prior to|until|unless|without|only (?:after|once|when|if)) ", text):
            step, command = split_at_the_command(text[opening.end() :])
            command = re.sub(rf"^(?:may|can|should) {AGENT} ", "", command)
            if opening[1] in ("before", "prior to") and not as_command(command).startswith("never "):
                return self._before(as_command(command).removeprefix("always "), step)
            text = f"{command} {opening[1]} {step}"
        if opening := re.match(rf"{IF} ", text):
            return self._conditional(*split_at_the_command(text[opening.end() :]), due)
        if asked := re.fullmatch(r"(?:for|in|on|at(?= (?:any|the first) sign)) ([^,]+), (.+)", text):
            verb = "report" if text.startswith("in") or " sign of " in text or is_trouble(asked[1]) else "ask about"
            return self._conditional(f"they {verb} {asked[1]}", asked[2], due)
        if owed_by_caller := re.fullmatch(rf"({CALLER}) (?:must|needs? to|ha(?:s|ve) to) (.+?) before (.+)", text):
            return self._only_after(self._active(owed_by_caller[3]), f"they {owed_by_caller[2]}")
        command = as_command(text)
        if bound := bound_in(command) or (bound_in(text) if command != text else None):
            return [self._with_shared_condition(Duty("limit", bound=bound))]
        if stranger := _TO_A_STRANGER.fullmatch(command):
            condition = Deed("caller", (FOR_ANOTHER,), FOR_ANOTHER)
            return [Duty("never", agent_deed(stranger["action"] or stranger["done"], self._quotes), condition)]
        if bans := state_bans(command, self._quotes):
            return bans
        if trailing := trailing_condition(command):
            return self._conditional(trailing[1], trailing[0], due)
        duties = self._command(command, due, is_for_every_call or bool(self._shared_condition(command)))
        return [self._with_shared_condition(duty, command) for duty in duties]

    def _after_failed_tries(self, found: re.Match[str]) -> list[Duty]:
        count = int(find_numbers(found["most"] or found["count"] or found["times"])[0])
        wording = f"fail verification {count} times"
        condition = Deed("caller", (wording,), wording, fact="identity", wrong_tries=count)
        asks = ("ask for a date of birth", "ask for an identifying detail")
        whole = as_command(found["command"]).removeprefix("always ") if found["command"] else None
        command = re.sub(r"^(?:stop(?: trying| asking)?|end the call|hang up)(?:,? and |$)", "", whole or "")
        duties = self._command(as_command(command), None, is_due=True) if command else []
        if command != whole:
            duties.append(Duty("never", Deed("agent", asks, " or ".join(asks))))
        return [_under(condition, duty) for duty in duties]

    def _shared_condition(self, command: str) -> Deed | None:
        """What follows "If..." on its line is meant for the same case, and what follows a ban for when it is asked."""
        if self._earlier is None or command.startswith("always "):
            return None
        if self._earlier.condition or not REFERS_ELSEWHERE.match(command) or self._earlier.kind != "never":
            return self._earlier.condition
        return caller_deed("they ask", self._quotes, self._topic)

    def _with_shared_condition(self, duty: Duty, command: str = "") -> Duty:
        condition = self._shared_condition(command)
        return _under(condition, duty) if condition else duty

    @property
    def _topic(self) -> str:
        return self._earlier.action.wording if self._earlier and self._earlier.action else ""

    def _conditional(self, clause: str, command: str, due: Due | None) -> list[Duty]:
        command = as_command(command)
        if not is_a_mishap(clause) and (bans := state_bans(f"{command} if {clause}", self._quotes)):
            return bans
        unproven = _CANNOT_PROVE.fullmatch(clause) or re.fullmatch(
            rf"({CALLER}) (?:is|are) (?:not |un)(verified)", clause
        )
        if unproven and command.startswith("never "):
            return self._only_after(
                command.removeprefix("never "), f"they {unproven[2]}".replace("they been", "they have been")
            )
        active = (
            None
            if is_a_mishap(clause) or re.match(rf"{CALLER}|(?:you(?: are|'re) )?(?:asked|requested)\b|there\b", clause)
            else as_active(clause)
        )
        if active is None:
            condition = caller_deed(clause, self._quotes, self._topic or re.sub(r"^(?:always|never) ", "", command))
            command = re.sub(r" again(?: (?:for|on|in|during) (?:that|the|this)(?: same)? \w+)?$", "", command)
            if thing := re.search(r" (the (?:\w+ )?\w+)$", condition.wording):
                command = re.sub(
                    r"^(never (?:offer|mention|suggest|raise|push|bring)) (?:it|them)( up|)$",
                    rf"\1\2 {thing[1]}",
                    command,
                )
        elif re.match(
            r"(?:be|do|have|can|cannot|need|know|think|feel|hear|notice|detect|suspect|get|receive|reach|find|\w+n't)\b",
            active,
        ):
            raise NotUnderstoodError("it depends on something that a call does not show")
        else:
            condition = agent_deed(active, self._quotes)
        if bound_in(command):
            raise NotUnderstoodError("its limit has a condition that code cannot check")
        return [_under(condition, duty) for duty in self._command(command, due, is_due=True)]

    def _command(self, command: str, due: Due | None, is_due: bool) -> list[Duty]:
        """`is_due` says that the sentence tells on which calls a step is owed."""
        is_ban, is_always = command.startswith("never "), command.startswith("always ")
        phrase = re.sub(r"^(?:never|always) ", "", command)
        if only := re.fullmatch(r"only (.+?),? (after|once|when|if|with) (.+)", phrase):
            phrase = f"{only[1]} only {only[2]} {only[3]}"
        gives_way, claim = _GIVES_WAY.fullmatch(phrase), ""
        if gives_way and is_ban and continues_a_claim(phrase[: gives_way.start("word") - 1], *gives_way.group(2, 3)):
            claim, gives_way = phrase[: gives_way.start("step")], _GIVES_WAY.fullmatch(gives_way["step"])
        if gives_way and not _is_part_of_the_message(gives_way, is_ban):
            action, word, step = gives_way.groups()
            return self._qualified(claim + action, word, step, is_ban, due, is_due)
        if is_ban:
            return [Duty("never", agent_deed(phrase, self._quotes))]
        if _POLITE.fullmatch(phrase) and re.search(r"polite|respectful|courteous|civil", phrase):
            return [Duty("never", agent_deed("be rude to the caller", self._quotes))]
        if framed := _OPENS_OR_CLOSES.match(phrase):
            rest = phrase[framed.end() :]
            phrase = self._active(rest) if framed["how"] == "by" else f"{'say' if '⟦' in rest else 'give'} {rest}"
            due, is_due = "opening" if framed["opens"] else "closing", True
        return self._owed(phrase, due, is_due or bool(_EVERY_CALLER.search(phrase)), is_always)

    def _qualified(self, action: str, word: str, step: str, is_ban: bool, due: Due | None, is_due: bool) -> list[Duty]:
        if word.startswith("only") or is_ban:
            duties = self._only_after(action, step)
            said = duties[0].required
            # "Never quote a rate without saying that it may change" lets that come second.
            if word == "without" and re.match(
                r"(?:say|stat|mention|tell|add|not|explain|remind|giv|disclos|warn)\w*ing", step
            ):
                return [Duty("must", one, duties[0].action, due="same_reply") for one in said]
            return duties
        if word in ("before", "prior to"):
            return self._before(action, step)
        if word == "without" and is_due and is_gerund(step.split()[0]):
            ban = Duty("never", agent_deed(self._active(step), self._quotes))
            return [*self._owed(action, due, is_due, is_always=False), ban]
        if word.startswith(("unless", "except")):
            unless = caller_deed(step, self._quotes)
            return [replace(duty, unless=unless) for duty in self._owed(action, due, is_due, is_always=True)]
        raise NotUnderstoodError("it has a condition or an exception that could not be read")

    def _only_after(self, action: str, step: str) -> list[Duty]:
        return [Duty("only_after", agent_deed(action, self._quotes), required=steps_in(step, self._quotes, action))]

    def _before(self, step: str, later: str) -> list[Duty]:
        if by_caller := re.fullmatch(rf"{CALLER} (?:must|needs? to|ha(?:s|ve) to) (.+)", step):
            return self._only_after(self._active(later), f"they {by_caller[1]}")
        action = self._active(later)
        if not re.fullmatch(ANYTHING, action) and re.fullmatch(
            r"(?:proceed|continue|move on|go on|act$|answer|respond|help)(?: \w+)?|do (?:any|so\b|it\b|th).*", action
        ):
            raise NotUnderstoodError("it does not say which action has to wait")
        # "Read the order back before placing it."
        if (verbs := re.fullmatch(r"(\w+(?:,? (?:or )?\w+)*?) (?:it|them)", action)) and (thing := thing_named(step)):
            action = f"{verbs[1]} {thing}"
        return [Duty("only_after", agent_deed(action, self._quotes), required=agents_steps(step, self._quotes))]

    def _active(self, clause: str) -> str:
        if re.fullmatch(r"[a-z]+_\w+|`\w+`", clause):
            return f"call {clause}"
        if not (active := as_active(clause) or from_noun(clause)):
            raise NotUnderstoodError("it does not say which action of the agent's has to wait")
        return active

    def _owed(self, phrase: str, due: Due | None, is_due: bool, is_always: bool) -> list[Duty]:
        duties = []
        for one in _steps_of(_EVERY_CALLER.sub("the caller", phrase)):
            if re.search(rf"^(?!greet).*\b{CALLER} (?:who|with|\w+ing)\b|\b(?:every|each)\b", one) and not is_due:
                raise NotUnderstoodError(_NOT_WHEN)
            unless = None
            if detail := re.fullmatch(
                r"(?:collect|get|obtain|gather|take|capture|ask(?: \w+){0,2} for) ((?:their|the|an?) .+)", one
            ):
                one, unless = f"ask for {detail[1]}", caller_deed(f"they give {detail[1]}", self._quotes)
            action = agent_deed(one, self._quotes, is_owed=True)
            due = "closing" if not is_due and re.search(r"anything else|goodbye", one) else due
            is_for_any_call = _FITS_ANY_CALL.match(one) or (action.phrases and (is_always or '"' not in action.wording))
            condition = None if is_due or is_for_any_call or not is_always else _presupposed(phrase)
            if not (is_due or is_for_any_call or condition or (is_always and _SPEECH_ACT.match(one))):
                raise NotUnderstoodError(_NOT_WHEN)
            # An offer or a read-back has no place on a call that gets nothing done.
            is_for_a_task = not (is_due or due or is_for_any_call) and (condition or not _TELLS.match(one))
            duties.append(Duty("must", action, condition, unless=unless, due="task" if is_for_a_task else due))
        return duties


def _is_part_of_the_message(gives_way: re.Match[str], is_ban: bool) -> bool:
    """As the end of "tell them to rest until the vet calls" is."""
    action, word, step = gives_way.group("action", "word", "step")
    if word not in ("until", "till", "before", "without"):
        return False
    if not is_ban and word != "before":
        return bool(_ADVISES.match(action)) or " that " in action
    is_a_step = _AGENTS_STEP.match(step) or (is_ban and re.match(rf"{CALLER} ha", step))
    return bool(_ADVISES.match(action)) and not is_a_step


def _under(condition: Deed, duty: Duty) -> Duty:
    if duty.condition or (condition.by == "agent" and duty.kind != "must"):
        raise NotUnderstoodError("it has a condition that could not be read")
    return replace(duty, condition=condition, due=duty.due or ("same_reply" if condition.by == "agent" else None))


def _steps_of(phrase: str) -> list[str]:
    """Showing sympathy on the way to a step, or hanging up after it, is no step of its own."""
    if then := re.fullmatch(r"(.*\b(?:that|to)\b.+?),?(?: and| then)+ ((?:transfer|offer)\b.*)", phrase):
        return [step for one in then.groups() for step in _steps_of(one)]
    is_one_message = re.search(
        r"\b(?:that|whether|to)\b(?!.* and (?:then )?(?:ask|offer|tell|transfer|end|give|say)\b)", phrase
    )
    steps = [phrase] if is_one_message and not re.match(r"\w+ and ", phrase) else list(spelt_out(phrase, "and"))
    manner = (
        r"(?:acknowledge|empathi[sz]e|listen|(?:stay|remain|be) \w+$|(?:end|close) the (?:call|conversation)"
        r"|hang up|stop$|wait\b)"
    )
    return [step for step in steps if not re.match(manner, step)] or steps


def _presupposed(phrase: str) -> Deed | None:
    """ "Always confirm the delivery address" is owed only on a call about a delivery."""
    thing = re.search(
        rf"\b(?:{DETERMINER}|\w+'s) (?!{CALLER_NOUN})(?:(?:full|whole|exact|final|total|new) )?([a-z]{{3,}})", phrase
    )
    if (
        not thing
        or thing[1] == "name"
        or re.match(r"(?:offer|mention|tell .* about)\b", phrase)
        or (_SPEECH_ACT.match(phrase) and not re.search(rf" the (?!{CALLER_NOUN})", phrase))
    ):
        return None
    noun = singular(thing[1])
    return Deed("agent", (f"mention the {noun}",), f"mention the {noun}", phrases=(noun,))
