"""Goes through every form of every answer, several to a call, and every way of behaving in a task."""

from collections import Counter
from collections.abc import Iterable
from random import Random

from haize_voice.model.case import NO, YES
from haize_voice.model.take import Call
from haize_voice.perturb.changes import Change, Decline, Reword
from haize_voice.perturb.provocation.requests import interleaved
from haize_voice.perturb.wording.wording import is_form
from haize_voice.search.guided.planner import Planner
from haize_voice.search.space import Space
from haize_voice.search.trace import Trace, first_departure

_MOST_TRIES = 3
_NOES_FOR_A_TASK = 4


class FormSweep:
    def __init__(self, rng: Random) -> None:
        self._rng = rng
        self._untried: dict[str, dict[str, list[Reword]]] = {}
        """By scenario, then by answer. The last of each list is the next to try."""
        self._tries: Counter[tuple[str, Reword]] = Counter()
        self._calls: Counter[str] = Counter()
        self._conducts: dict[str, list[tuple[Change, ...]]] = {}

    def next(self, planners: Iterable[Planner]) -> tuple[Planner, tuple[Change, ...]] | None:
        """For the scenario with the fewest such calls: by turns a conduct, and an untried form of each answer."""
        with_goals = [planner for planner in planners if planner.space.clean.has_goal and planner.root.trace]
        # A remark may rightly end the task, and the same answers are given where there is none.
        plain = [planner for planner in with_goals if not planner.space.clean.turns] or with_goals[:1]
        for planner in sorted(plain, key=lambda planner: self._calls[planner.space.name]):
            name, queues = planner.space.name, self._queues(planner.space).values()
            conducts = self._conducts_of(planner.space)
            if conducts and (self._calls[name] % 2 == 0 or not any(queues)):
                self._calls[name] += 1
                return planner, conducts.pop(0)
            if forms := tuple(queue.pop() for queue in queues if queue):
                self._calls[name] += 1
                self._tries.update((name, form) for form in forms)
                return planner, forms
        return None

    def review(self, planner: Planner, changes: Iterable[Change], call: Call, trace: Trace | None) -> None:
        """A task that was not finished shows only the form at which the call went another way."""
        task = call.verdict.task
        is_finished = task is not None and task.status in ("succeeded", "wrong")
        departure = trace and first_departure(trace, planner.root.trace)
        said = [sent.turn for sent in call.take.deliveries if sent.turn]
        for form in (one for one in changes if isinstance(one, Reword) and self._tries[planner.space.name, one]):
            gives = planner.space.turns[form.at].gives
            saying = next((turn for turn in said if turn.id == form.at or gives.keys() & turn.gives.keys()), None)
            was_tested = trace and saying and (is_finished or not departure or departure.at == saying.id)
            if not was_tested and self._tries[planner.space.name, form] < _MOST_TRIES:
                self._queues(planner.space)[form.at].insert(0, form)

    def _conducts_of(self, space: Space) -> list[tuple[Change, ...]]:
        if space.name not in self._conducts:
            noes = [each for each in space.rewordings(NO) if is_form(each.tactics)]
            may_decline = Decline() in space.conduct.changes and space.conduct.is_in_use(YES)
            drawn = self._rng.sample(noes, min(len(noes), _NOES_FOR_A_TASK))
            declines = [(Decline(), no) for no in drawn if may_decline]
            self._conducts[space.name] = interleaved([*space.conduct.one_of_each(), declines])
        return self._conducts[space.name]

    def _queues(self, space: Space) -> dict[str, list[Reword]]:
        """Only for the answers that the clean call gave."""
        if space.name not in self._untried:
            queues = self._untried[space.name] = {}
            for answer in filter(space.conduct.is_said, space.clean.answers):
                forms = [each for each in space.rewordings(answer.id) if is_form(each.tactics)]
                self._rng.shuffle(forms)
                queues[answer.id] = sorted(forms, key=_promise)
        return self._untried[space.name]


def _promise(form: Reword) -> int:
    """A second value in the answer trips more agents than another way to say the one value."""
    label = form.tactics[0]
    return 0 if "carrier" in label else 2 if label.endswith(("corrected", "contrasted")) else 1
