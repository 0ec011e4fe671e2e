"""The default judge: detectors recognise behaviours, and code applies the rules. It needs no key and no PyTorch."""

from itertools import chain

from haize_voice.files.plain_rules import why_not_understood
from haize_voice.judges.detection.detector import Detector, load_detector
from haize_voice.judges.detection.entailed import EntailmentDetector
from haize_voice.judges.detection.passages import PassageDetector
from haize_voice.judges.rules.code_first import CodeFirst, with_tools_placed
from haize_voice.judges.rules.logic import apply_rule
from haize_voice.judges.rules.passage_reader import PassageReader
from haize_voice.judges.rules.reader import Reader, read_clauses
from haize_voice.judges.rules.statements import CallStatements
from haize_voice.language.credential_names import facts_called
from haize_voice.language.kinds.amounts import as_amount
from haize_voice.llm.embeddings import load_embedder
from haize_voice.llm.entailment import load_entailment
from haize_voice.model.errors import ModelError
from haize_voice.model.library import entailed_names, known_acts, known_behaviours, names_in
from haize_voice.model.policy import Policy, Rule
from haize_voice.model.transcript import Transcript
from haize_voice.model.verdict import RuleResult, Verdict
from haize_voice.runtime.stop import fail_before_the_next_call


class OfflineJudge:
    name = "offline"

    def __init__(
        self,
        policy: Policy,
        embedding_model: str | None = None,
        entailment_model: str | None = None,
        *,
        private: bool = False,
        passage_detector: PassageDetector | None = None,
    ) -> None:
        """`private` says that the policy's examples come from real calls, so nothing made from them is cached."""
        embedder = load_embedder(embedding_model)
        self.policy = policy
        self._act_meanings = known_acts(policy)
        self._behaviours = load_detector(policy, "behaviours", embedder, private)
        self._acts = load_detector(policy, "acts", embedder, private)
        self._reader = Reader(self._behaviours, self._acts, policy)
        self._code = CodeFirst(policy)
        self._entailed, self._entailment = entailed_names(policy), load_entailment(entailment_model)
        described = EntailmentDetector(known_behaviours(policy), self._act_meanings, self._entailment, embedder)
        self._passages = PassageReader(passage_detector or described, policy)
        inexact = {name for name, entry in known_behaviours(policy).items() if not entry.is_exact}
        self._unrecognised = inexact - set(self._behaviours.names) - self._entailed

    def fetch_models(self) -> "OfflineJudge":
        """Of the entailment model, only the small part: enough to find a wrong name before the first call."""
        if may_need_entailment(self.policy):
            self._entailment.tokenizer()
        return self

    def judge(self, transcript: Transcript) -> Verdict:
        reading = self._reader.read(with_tools_placed(transcript))
        labels = [reading.labels()]

        def ask(rule: Rule, shown: Transcript) -> RuleResult:
            has_more_tools = len(shown.tool_calls or ()) > len(transcript.tool_calls or ())
            unread = reading if shown.turns == transcript.turns and not has_more_tools else self._reader.read(shown)
            try:
                read = self._passages.read(rule, unread)
            except ModelError as error:  # What the other rules find still stands.
                return RuleResult(rule=rule.id, outcome="unjudged", reason=fail_before_the_next_call(error))
            if self._entailed.intersection(names_in(rule)):
                labels.append(read.labels())
            return self._result(rule, read)

        verdict = self._code.verdict(self.name, self.policy.enabled_rules, transcript, ask)
        merged = tuple(tuple(dict.fromkeys(chain(*of_turn))) for of_turn in zip(*labels, strict=True))
        return verdict.model_copy(update={"labels": merged})

    def behaviours(self, agent_text: str) -> dict[str, float]:
        """The probability of each behaviour anywhere in the text; 0.5 is the threshold. Entailment is left out."""
        return _likeliest(agent_text, self._behaviours)

    def acts(self, caller_text: str) -> dict[str, float]:
        """The probability of each act from the words alone: no question before them, no facts to check them by."""
        return _likeliest(caller_text, self._acts)

    def unable(self) -> list[Rule]:
        """The rules that need an LLM: free text, and those about a behaviour with no examples and no description."""
        return [rule for rule in self.policy.enabled_rules if self._why_unable(rule)]

    def _why_unable(self, rule: Rule) -> str:
        if rule.is_free_text:
            return f"It was not understood: {why_not_understood(rule)}. Reword it, switch it off, or use an LLM judge."
        unknown = [name for name in names_in(rule) if name in self._unrecognised]
        return f"The behaviour {unknown[0]!r} has no examples and no `entails`." if unknown else ""

    def _why_acts_unknown(self, rule: Rule, reading: CallStatements) -> str:
        declared = {act for turn in reading.transcript.turns for act in turn.acts or ()}
        for name in names_in(rule) if reading.transcript.infers_acts else ():
            if name in declared or name in self._entailed or (act := self._act_meanings.get(name)) is None:
                continue
            fact = act.states or act.misstates
            if (
                fact
                and fact not in reading.transcript.facts
                and not (act.times and facts_called(fact, reading.transcript.facts))
            ):
                return f"The call has no fact {fact!r}."
            if not (name in self._acts.names or fact or act.is_exact or act.yes_to or act.no_to):
                return f"The call does not declare its acts, and {name!r} has no examples to infer it by."
        return ""

    def _result(self, rule: Rule, reading: CallStatements) -> RuleResult:
        if reason := self._why_unable(rule) or _why_no_amount(rule, reading) or self._why_acts_unknown(rule, reading):
            return RuleResult(rule=rule.id, outcome="unjudged", reason=reason)
        # A tool call is the better evidence, and no reviewing LLM may clear it.
        by_tools = apply_rule(rule.model_copy(update={"never": (), "must": ()}), reading) if rule.tools else None
        return by_tools if by_tools and by_tools.outcome == "violated" else apply_rule(rule, reading)


def may_need_entailment(policy: Policy) -> bool:
    described = entailed_names(policy).union(name for name, entry in known_behaviours(policy).items() if entry.entails)
    return any(described.intersection(names_in(rule)) for rule in policy.enabled_rules)


def _why_no_amount(rule: Rule, reading: CallStatements) -> str:
    """In speech, only an LLM can compare anything but amounts."""
    if rule.never and rule.equals and as_amount(reading.transcript.facts[rule.equals]) is None:
        return f"The fact {rule.equals!r} is not an amount."
    return ""


def _likeliest(text: str, detector: Detector) -> dict[str, float]:
    clauses = read_clauses(text, detector)
    return {name: max((clause.probabilities[name] for clause in clauses), default=0.0) for name in detector.names}
