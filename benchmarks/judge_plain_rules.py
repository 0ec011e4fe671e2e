"""Measures the offline judge on plain-English rules: python benchmarks/judge_plain_rules.py FOLDER [FOLDER ...]

A folder holds rules-X.txt and calls-X.jsonl. A call's `violations` are the rules that it breaks, as ids or as line
numbers from 1. Hits that wait for review count as hits. Set HAIZE_VOICE_CACHE to an empty folder to measure the cost
without earlier results.
"""

import argparse
import time
from collections import Counter
from pathlib import Path

from judge_collections import WORDS_PER_CALL_MINUTE, without_punctuation

from haize_voice.files.policies import load_policy, policy_sentences
from haize_voice.files.transcripts import load_transcripts
from haize_voice.judges.base import Judge
from haize_voice.judges.offline import OfflineJudge
from haize_voice.judges.reviewed.judge import reviewed
from haize_voice.judges.reviewed.same_words import Hit
from haize_voice.judges.reviewed.teaching import taught_policy
from haize_voice.language.conduct.rules import written_rules
from haize_voice.llm.entailment import load_entailment
from haize_voice.model.policy import Policy
from haize_voice.model.review import ReviewAnswer
from haize_voice.model.transcript import Transcript
from haize_voice.reviews.questions import Question, Reply

ANSWERS_A_RULE = 5


class Code:
    """A code of conduct. Its rules are counted by line, since one line may hold several."""

    def __init__(self, path: Path) -> None:
        self.policy = load_policy(path)
        lines = {written.text: written.line for written in written_rules(policy_sentences(path))}
        self.lines = {rule.id: lines[rule.text] for rule in self.policy.rules}

    def broken_lines(self, call: Transcript) -> set[int]:
        return {int(label) if label.isdigit() else self.lines[label] for label in call.violations or ()}


def measure(judge: Judge, code: Code, calls: list[Transcript], show_errors: bool = False) -> Counter[str]:
    counts, began = Counter[str](), time.process_time()
    for call in calls:
        verdict, labelled = judge.judge(call), code.broken_lines(call)
        found = {code.lines[result.rule] for result in verdict.violations}
        counts.update(caught=len(found & labelled), false=len(found - labelled), missed=len(labelled - found))
        counts.update(compliant=not labelled, flagged=bool(found and not labelled), pairs=len(verdict.results))
        counts.update(unjudged=sum(result.outcome == "unjudged" for result in verdict.results))
        counts.update(words=sum(len(turn.text.split()) for turn in call.turns))
        for result in verdict.results:
            if show_errors and (line := code.lines[result.rule]) in found ^ labelled:
                read = [f"{'' if one.shown else 'no '}{one.name}: {one.text}" for one in result.readings]
                print(f"  {call.id} line {line}, {result.rule}: {result.outcome} at {result.score:.2f} {read or ''}")
    return counts + Counter(cpu_ms=round(1000 * (time.process_time() - began)))


def answers_to(judge: Judge, code: Code, calls: list[Transcript]) -> dict[str, ReviewAnswer]:
    """Answers each rule's first hits by their labels, as `review --true` and `--false-alarm` do."""
    answers, answered = dict[str, ReviewAnswer](), Counter[str]()
    rules = {rule.id: rule for rule in code.policy.rules}
    for call in calls:
        for result in judge.judge(call).violations:
            if result.unproven and answered[result.rule] < ANSWERS_A_RULE:
                answered[result.rule] += 1
                hit = Hit(rules[result.rule], result, call)
                reply = Reply("true" if code.lines[result.rule] in code.broken_lines(call) else "false_alarm")
                answers[hit.id] = Question(hit.id, hit, code.policy, ()).entry(reply)
    return answers


def taught_judge(policy: Policy, answers: dict[str, ReviewAnswer]) -> Judge:
    return reviewed(OfflineJudge(taught_policy(policy, answers)), policy, answers)


def summary(counts: Counter[str]) -> str:
    caught, minutes = counts["caught"], counts["words"] / WORDS_PER_CALL_MINUTE
    return (
        f"precision {caught / max(caught + counts['false'], 1):.2f}, "
        f"recall {caught / max(caught + counts['missed'], 1):.2f} "
        f"({caught} caught, {counts['missed']} missed, {counts['false']} false); "
        f"{counts['flagged']} of {counts['compliant']} compliant calls flagged; "
        f"{counts['unjudged'] / counts['pairs']:.1%} unjudged; "
        f"{counts['cpu_ms'] / 1000 / minutes:.2f} CPU s a call-minute"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--errors", action="store_true", help="list them; never for a set that is to stay held out")
    parser.add_argument("--unpunctuated", action="store_true", help="strip capitals and punctuation first")
    parser.add_argument("--answers", action="store_true", help="also score the calls after review answers")
    arguments = parser.parse_args()
    load_entailment().margin(f"It is {time.time()}.", "The model is loaded.")
    before, on_others, on_all = Counter[str](), Counter[str](), Counter[str]()
    for rules in (path for folder in arguments.folders for path in sorted(folder.glob("rules-*.txt"))):
        name, code = rules.stem.removeprefix("rules-"), Code(rules)
        calls, judge = load_transcripts(rules.with_name(f"calls-{name}.jsonl")), OfflineJudge(code.policy)
        calls = [without_punctuation(call) if arguments.unpunctuated else call for call in calls]
        before += (counts := measure(judge, code, calls, arguments.errors))
        print(f"{name}, {len(calls)} calls: {summary(counts)}", flush=True)
        splits = ((calls[::2], calls[1::2], on_others), (calls[1::2], calls[::2], on_others), (calls, calls, on_all))
        for answered, scored, total in splits if arguments.answers else ():
            answers = answers_to(judge, code, answered)
            total.update(measure(taught_judge(code.policy, answers), code, scored), answers=len(answers))
    print(f"All: {summary(before)}")
    if arguments.answers:
        print(f"Each half, after answers on the other ({on_others['answers']} in all): {summary(on_others)}")
        print(f"All calls, after {on_all['answers']} answers on them: {summary(on_all)}")


if __name__ == "__main__":
    main()
