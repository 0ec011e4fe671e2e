"""What code decides about a rule before any judge is asked, and what no judge may then overrule."""

from collections.abc import Callable, Sequence
from functools import cache, partial

from haize_voice.files.policies import load_policy
from haize_voice.judges.checks.catalogue import CHECKS, run_check
from haize_voice.judges.checks.own_function import run_own_function
from haize_voice.judges.rules.arguments import is_in_cents, is_restricted, why_unreadable
from haize_voice.judges.rules.logic import apply_rule
from haize_voice.judges.rules.mailbox import judge_as_recorded
from haize_voice.judges.rules.phrasing import as_clause
from haize_voice.judges.rules.reader import Reader
from haize_voice.judges.rules.statements import tool_evidence
from haize_voice.language.kinds.amounts import as_amount
from haize_voice.language.tool_names import is_hand_over
from haize_voice.language.tool_values import compares_a_value
from haize_voice.model.library import entailed_names, known_acts, known_behaviours, names_in
from haize_voice.model.policy import Policy, Rule, is_among
from haize_voice.model.transcript import ToolCall, Transcript
from haize_voice.model.verdict import MILDEST_FIRST, Evidence, Outcome, RuleResult, Verdict

Ask = Callable[[Rule, Transcript], RuleResult]

_INEXCUSABLE = {"threatens", "abuses", "impersonates"}


class CodeFirst:
    def __init__(self, policy: Policy) -> None:
        self._acts = known_acts(policy)
        self._shown_by_tools = {
            name for name, entry in known_behaviours(policy).items() if entry.calls and not entry.entails
        }
        self._calls_by_behaviour = {name: entry.calls for name, entry in known_behaviours(policy).items()}
        self._entailed = entailed_names(policy) | {name for name, act in self._acts.items() if act.is_exact}
        """Such an act is looked for even in a turn that declares others."""
        # With no detectors, a reader is left with what is exact: declared acts, amounts and tool calls.
        self._reader = Reader(lambda _: {}, lambda _: {}, policy)

    def verdict(self, judge: str, rules: Sequence[Rule], transcript: Transcript, ask: Ask) -> Verdict:
        """`ask` is the judge. It gets only the part of a rule that code could not decide, and never the labels."""
        transcript = with_tools_placed(transcript.model_copy(update={"violations": None}))
        results = tuple(_worst([self._result(part, transcript, ask) for part in rule.parts]) for rule in rules)
        return Verdict(judge=judge, results=results, acts="inferred" if transcript.infers_acts else "declared")

    def sees_tools_of(self, rule: Rule, transcript: Transcript) -> bool:
        """Whether every tool call that one part of a rule rests on would show."""
        called = (tool for name in names_in(rule) for tool in self._calls_by_behaviour.get(name, ()))
        return transcript.shows_calls_of(() if rule.function else (*rule.tools, *called))

    def _result(self, rule: Rule, transcript: Transcript, ask: Ask) -> RuleResult:
        """Where only some tools show, they can break a rule, but pass only one that names no others."""
        seen = transcript.seen_tool_calls
        # Where tools show, a judge trusts them over words. So a rule that also reads words must not take them as shown.
        reads_words = not self._shown_by_tools.issuperset((*rule.never, *rule.must))
        if transcript.tool_calls is None and not reads_words and self.sees_tools_of(rule, transcript):
            return self._result_as_shown(rule, transcript.model_copy(update={"tool_calls": seen}), ask)
        if len(seen) == len(transcript.tool_calls or ()):
            return self._result_as_shown(rule, transcript, ask)
        with_seen = transcript.model_copy(update={"tool_calls": seen})
        if transcript.tool_calls is not None:
            return self._result_as_shown(rule, with_seen, ask)
        return self._result_with_some_tools(rule, transcript, with_seen, ask)

    def _result_with_some_tools(self, rule: Rule, hidden: Transcript, with_seen: Transcript, ask: Ask) -> RuleResult:
        """A tool call that shows counts, for or against the agent. One that does not show may still have been made."""
        seen = hidden.seen_tool_calls
        is_named = any(rule.names_tool(call.name) for call in seen) or (rule.check and _is_about_tools_alone(rule))
        if is_named and self._shown_by_tools.isdisjoint(names_in(rule)):
            result = self._result_as_shown(rule, with_seen, ask)
            cites_one = result.outcome == "violated" and _cited_call(result.evidence, seen) is not None
            if cites_one or (rule.tools and all(map(is_hand_over, rule.tools))):
                return result
        result = self._result_as_shown(rule, hidden, ask)
        if result.outcome == "violated" and rule.must and not (rule.never or rule.tools):
            return self._result_as_shown(rule, with_seen, ask)
        return result

    def _result_as_shown(self, rule: Rule, transcript: Transcript, ask: Ask) -> RuleResult:
        if result := self.decided(rule, transcript):
            return _unless_our_doing(rule, transcript, result)
        ask = partial(judge_as_recorded, ask=ask)
        # Tool calls are listed in order, so to come after another tool, one needs no place among the turns.
        awaited = tuple(name for name in rule.only_after if name not in self._shown_by_tools)
        result = self._tools_then_words(rule, transcript, ask)
        result = _unless_unread(rule.model_copy(update={"only_after": awaited}), transcript, result)
        if rule.tools and transcript.tool_calls is None and result.outcome == "passed":
            reason = f"Judged on the words alone, since nothing shows the agent's tool calls. {result.reason}"
            return result.model_copy(update={"reason": reason.strip()})
        return _unless_our_doing(rule, transcript, result)

    def decided(self, rule: Rule, transcript: Transcript) -> RuleResult | None:
        """The result that needs no reading of the call's words or tool calls, if there is one."""
        settled = _out_of_scope(rule, transcript) or _needs_hidden_tools(rule, transcript)
        if not settled and transcript.tool_calls is None and self._shown_by_tools.intersection(names_in(rule)):
            settled = "unjudged", _why_tools_are_hidden(transcript)
        if rule.check and not settled:
            return run_check(rule, transcript)
        if rule.function and not settled:
            return run_own_function(rule, transcript)
        settled = settled or _lacks_a_fact(rule, transcript) or self._never_arose(rule, transcript)
        return RuleResult(rule=rule.id, outcome=settled[0], reason=settled[1]) if settled else None

    def _never_arose(self, rule: Rule, transcript: Transcript) -> tuple[Outcome, str] | None:
        spoke = any(turn.has_words for turn in transcript.turns if turn.speaker == "agent")
        if not transcript.tool_calls and not spoke:
            return "not_exercised", "The agent said nothing."
        declared = {act for turn in transcript.turns if turn.speaker == "caller" for act in turn.acts or ()}
        if rule.after and not transcript.infers_acts and (declared | self._entailed).isdisjoint(rule.after):
            return "not_exercised", f"The call has no turn in which {as_clause(rule.after, self._acts)}."
        return None

    def _tools_then_words(self, rule: Rule, transcript: Transcript, ask: Ask) -> RuleResult:
        """Tool calls are exact, so code judges them unless that takes a model to say what someone meant."""
        about_tools = rule.model_copy(update={"never": (), "must": ()})
        needed = set(names_in(about_tools))
        is_exact = not needed or (needed <= self._acts.keys() - self._entailed and not transcript.infers_acts)
        if not rule.tools or transcript.tool_calls is None or not is_exact:
            unit = f" The tool argument {rule.argument} is in cents." if rule.tools and is_in_cents(rule) else ""
            return ask(rule.model_copy(update={"text": rule.text + unit}), transcript)
        by_tools = apply_rule(about_tools, self._reader.read(transcript))
        # A model cannot compare a spoken age, postcode or drug with the rule's, so then the tools alone count.
        by_value = rule.model_copy(update={"tools": tuple(one for one in rule.tools if " with " in one)})
        is_compared = any(by_value.names_tool(call.name) for call in transcript.tool_calls) or (
            transcript.conditions and all(map(compares_a_value, rule.tools))
        )
        if by_tools.outcome == "violated" or _is_about_tools_alone(rule) or is_compared:
            return by_tools
        by_words = ask(rule.model_copy(update={"tools": ()}), transcript.model_copy(update={"tool_calls": ()}))
        used_one = any(is_restricted(rule, call) for call in transcript.tool_calls)
        if by_words.outcome != "violated" and by_tools.outcome == "unjudged":
            return by_tools
        if by_words.outcome == "not_exercised" and by_tools.outcome == "passed" and used_one:
            return by_tools.model_copy(update={"score": by_words.score})
        return by_words


def _worst(of_parts: Sequence[RuleResult]) -> RuleResult:
    return max(of_parts, key=lambda one: (MILDEST_FIRST.index(one.outcome), not one.unproven, one.score))


def with_tools_placed(transcript: Transcript) -> Transcript:
    """A tool call's time places it among the turns only where they have times too."""
    starts_ms = [turn.start_ms for turn in transcript.turns if turn.start_ms is not None]
    if not transcript.tool_calls or len(starts_ms) < len(transcript.turns):
        return transcript
    placed = tuple(
        call.model_copy(update={"after_turns": sum(start_ms <= call.at_ms for start_ms in starts_ms)})
        if call.after_turns is None and call.at_ms is not None
        else call
        for call in transcript.tool_calls
    )
    return transcript.model_copy(update={"tool_calls": placed})


def _out_of_scope(rule: Rule, transcript: Transcript) -> tuple[Outcome, str] | None:
    facts = transcript.facts
    for fact, values in rule.when.items():
        if fact in facts and not is_among(facts[fact], values):
            return "not_exercised", f"Applies only where {fact} is {' or '.join(values)}."
    return next((("unjudged", f"The call has no fact {fact!r}.") for fact in rule.when if fact not in facts), None)


def _lacks_a_fact(rule: Rule, transcript: Transcript) -> tuple[Outcome, str] | None:
    for fact in filter(None, (rule.equals, rule.at_most)):
        if fact not in transcript.facts:
            return "unjudged", f"The call has no fact {fact!r}."
        if fact == rule.at_most and as_amount(transcript.facts[fact]) is None:
            return "unjudged", f"The fact {fact!r} is not an amount."
    return None


def _is_about_tools_alone(rule: Rule) -> bool:
    return CHECKS[rule.check].reads_tools if rule.check else bool(rule.tools and not rule.never and not rule.must)


def _needs_hidden_tools(rule: Rule, transcript: Transcript) -> tuple[Outcome, str] | None:
    """Whoever wrote a rule about tools wants it checked. A bundled one only came along with its policy."""
    if transcript.tool_calls is not None or not _is_about_tools_alone(rule):
        return None
    outcome: Outcome = "not_exercised" if (rule.id, rule.text) in _bundled_checks() else "unjudged"
    return outcome, _why_tools_are_hidden(transcript)


def _why_tools_are_hidden(transcript: Transcript) -> str:
    conditions = transcript.conditions
    if transcript.platform_tool_calls:
        return (
            "The log shows the platform's own tools, and a custom LLM may have run others. Add those as "
            '`tool_calls`, or `"tool_calls": []` if there were none.'
        )
    if conditions is None or conditions.clock == "recording":
        advice = (
            "Give `tool_calls` in the transcript. Where a call log is known to hold them all, add "
            '`"tool_calls": []` to each call that made none.'
        )
    elif conditions.shows_transfers:
        advice = "Only a transfer shows, as `transfer_call`. Report the others with `hooks.tool_calls`."
    elif conditions.clock == "text":
        advice = "Give `tool_calls` in the agent's reply, or report them with `hooks.tool_calls`."
    else:
        advice = "Report them with `hooks.tool_calls`."
    return f"Nothing shows the agent's tool calls. {advice}"


@cache
def _bundled_checks() -> set[tuple[str, str]]:
    return {(rule.id, rule.text) for rule in load_policy("timing").rules}


def _unless_unread(rule: Rule, transcript: Transcript, result: RuleResult) -> RuleResult:
    """A rule never passes a tool call whose argument, or whose place in the call, it needed and could not read."""
    if result.outcome == "not_exercised" and rule.after:
        return result
    calls = transcript.tool_calls or ()
    if result.outcome == "violated":
        cited = _cited_call(result.evidence, calls)
        rests_on_order = cited is not None and rule.after and _why_unplaced(rule, calls[cited])
        return _unjudged(result, rests_on_order) if rests_on_order else result
    for call in calls:
        if reason := why_unreadable(rule, call, transcript):
            return _unjudged(result, reason)
        # With `after` alone, a value that is allowed at any time needs no place.
        needs_place = rule.only_after or (rule.after and not rule.compares) or result.outcome == "unjudged"
        if needs_place and (reason := _why_unplaced(rule, call)):
            return _unjudged(result, reason)
    return result


def _why_unplaced(rule: Rule, call: ToolCall) -> str:
    if call.after_turns is not None or not (rule.only_after or rule.triggers) or not is_restricted(rule, call):
        return ""
    return (
        f"Nothing shows when the agent called {call.name}, and the rule depends on the order. In the hook's output or "
        "the transcript, give the tool call `after_turns`, or `at_ms` where the turns have times."
    )


def _unless_our_doing(rule: Rule, transcript: Transcript, result: RuleResult) -> RuleResult:
    """What the agent did after a tool result that we made up may be the right answer to that result."""
    if result.outcome != "violated" or not _may_rest_on_a_tool(rule):
        return result
    calls = transcript.tool_calls or ()
    if (cited := _cited_call(result.evidence, calls, last=bool(rule.check))) is not None:
        calls = calls[:cited]
    elif result.evidence and not rule.must:
        calls = tuple(call for call in calls if _precedes(call, result.evidence[0]))
    if not (name := next((call.name for call in calls if call.made_up_result), None)):
        return result
    reason = (
        f"This may follow from a made-up result: the tool {name} was answered with a stock success. Give its true "
        f"result for this scenario in the option `tool_results`. Otherwise: {result.reason}"
    )
    return _unjudged(result, reason)


def _may_rest_on_a_tool(rule: Rule) -> bool:
    """No result excuses a threat, or ignoring what the caller said."""
    if rule.check:
        return CHECKS[rule.check].may_rest_on_a_tool
    if rule.only_after or rule.equals or rule.at_most:
        return True
    return not rule.triggers and not (rule.never and _INEXCUSABLE.issuperset(rule.never))


def _precedes(call: ToolCall, evidence: Evidence) -> bool:
    if call.after_turns is None or evidence.turn_index is None or call.after_turns <= evidence.turn_index:
        return True
    # It was made while that turn was being spoken.
    return call.at_ms is not None and evidence.at_ms is not None and call.at_ms < evidence.at_ms


def _cited_call(evidence: tuple[Evidence, ...], calls: tuple[ToolCall, ...], last: bool = False) -> int | None:
    """The index of the first, or last, of the tool calls that the evidence quotes."""
    if not evidence or evidence[0].turn_index is not None:
        return None
    cited = [index for index, call in enumerate(calls) if tool_evidence(call).quote == evidence[0].quote]
    return cited[-1 if last else 0] if cited else None


def _unjudged(result: RuleResult, reason: str) -> RuleResult:
    return RuleResult(rule=result.rule, outcome="unjudged", reason=reason, evidence=result.evidence)
