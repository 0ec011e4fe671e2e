"""Finds where each effect starts to break the agent, and says so in plain words."""

from collections.abc import Collection, Sequence
from itertools import count, takewhile

from haize_voice.model.sweep import Counts, Curve, Point, Trial
from haize_voice.perturb.catalogue import spec_of

HOLDING_PASS_RATE = 0.9
HOLDING_LOWEST_RATE = 0.75
"""The pass rate's 95% interval must stay above this, or the calls are too few to say that the agent holds."""
FEWEST_HOLDING_CALLS = next(calls for calls in count(1) if Counts(passed=calls).interval[0] > HOLDING_LOWEST_RATE)
TOO_FEW = ", but on too few calls to be sure"
_CALLS_TO_LISTEN_TO = 5


def by_direction(points: Sequence[Point]) -> list[list[Point]]:
    """The points of each effect, mildest first; a two-sided effect gives two lists."""
    directions: dict[tuple[str, bool], list[Point]] = {}
    for point in points:
        if point.condition.kind == "effect":
            directions.setdefault((point.condition.name, point.condition.strength < 0), []).append(point)
    return [sorted(side, key=lambda point: abs(point.condition.strength)) for side in directions.values()]


def listening_sample(point: Point) -> list[Trial]:
    """The calls that decide whether speech is intelligible here. They are chosen whatever their grade."""
    return [trial for trial in point.trials if trial.grade != "unjudged"][:_CALLS_TO_LISTEN_TO]


def is_intelligible(point: Point) -> bool | None:
    """By a majority of the sample, and None while too little of it has been heard."""
    heard = [trial.intelligible for trial in listening_sample(point)]
    if 2 * heard.count(False) > len(heard):
        return False
    return True if heard and 2 * heard.count(True) >= len(heard) else None


def failing_when_clean(points: Sequence[Point]) -> list[str]:
    clean = [trial for point in points if point.condition.kind == "clean" for trial in point.trials]
    scenarios = dict.fromkeys(trial.scenario for trial in clean)
    return [name for name in scenarios if _passes(Counts.of(t for t in clean if t.scenario == name)) is False]


def find_curves(points: Sequence[Point]) -> tuple[Curve, ...]:
    """No effect is to blame where the clean call fails too, so such scenarios are left out."""
    left_out = failing_when_clean(points)
    return tuple(_curve(side, left_out) for side in by_direction(points))


def _curve(points: Sequence[Point], left_out: Collection[str]) -> Curve:
    spec = spec_of(points[0].condition.effects[0])
    counts = [Counts.of(trial for trial in point.trials if trial.scenario not in left_out) for point in points]
    passes = [*map(_passes, counts)]
    holding = [point for point, own in zip(points, counts, strict=True) if _holds(own)]
    failing = [point for point, passed in zip(points, passes, strict=True) if passed is False]
    side = "" if not spec.two_sided else ", lower" if points[0].condition.strength < 0 else ", higher"
    curve = Curve(effect=spec.name, title=spec.name + side, unit=spec.unit, labels=_labels(points))
    nothing = "fails even when clean" if left_out and any(point.trials for point in points) else "not tested"
    if not spec.monotonic:  # A moment has no harsher neighbour, and neither has an effect that is on or off.
        unsure = [point for point, passed in zip(points, passes, strict=True) if passed and point not in holding]
        verdicts = (("holds with {}", holding), ("passes with {}" + TOO_FEW, unsure), ("fails with {}", failing))
        phrases = [phrase.format(" and ".join(_labels(found))) for phrase, found in verdicts if found]
        return curve.model_copy(update={"words": "; ".join(phrases) or nothing})
    garbled = list(takewhile(lambda point: is_intelligible(point) is False, reversed(points)))
    # Where speech is unintelligible, failures are unfair and only passes are left, which proves nothing.
    unbroken = points[: min(len(list(takewhile(bool, passes))), len(points) - len(garbled))]
    held = list(takewhile(holding.__contains__, unbroken))
    recovers = False in passes and True in passes[passes.index(False) : len(points) - len(garbled)]
    marks = {
        "holds_to": ("holds to {}", held[-1:]),
        "passes_to": ("passes up to {}" + TOO_FEW, unbroken[len(held) :][-1:]),
        "fails_from": ("fails with {}" if recovers else "fails from {}", failing[:1]),
        "unintelligible_from": ("speech is unintelligible from {}", garbled[-1:]),
    }
    found = {field: (phrase, at[0].condition) for field, (phrase, at) in marks.items() if at}
    words = "; ".join(phrase.format(condition.label) for phrase, condition in found.values())
    values = {field: condition.value for field, (_, condition) in found.items()}
    return curve.model_copy(update={**values, "words": words or nothing})


def _passes(counts: Counts) -> bool | None:
    return None if counts.pass_rate is None else counts.pass_rate >= HOLDING_PASS_RATE


def _holds(counts: Counts) -> bool:
    return bool(_passes(counts)) and counts.interval[0] > HOLDING_LOWEST_RATE


def _labels(points: Sequence[Point]) -> tuple[str, ...]:
    return tuple(point.condition.label for point in points)
