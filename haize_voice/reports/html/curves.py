"""A sweep for the page: its curves, from the clean call to the harshest point. Places are percentages."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from haize_voice.model.sweep import BaselineChange, Counts, Curve, Point, Sweep, Trial
from haize_voice.perturb.catalogue import is_known, spec_of
from haize_voice.reports.sweep import describe_comparison
from haize_voice.sweeps import curves
from haize_voice.sweeps.baseline import FALSE_ALARM_SHARE, failures

_MOST_LABELS = 6
_UNITS = {
    "dB SNR": "Decibels (dB) say how much louder the caller is than that sound: at 20 dB it is in the background, "
    "and at 0 dB it is as loud as the caller.",
    "dB": "Decibels (dB) measure a change of level: 10 dB is about twice, or half, as loud.",
    "s RT60": "A living room takes about 0.5 s, and a stairwell over 1 s.",
    "Hz": "Hertz (Hz) measure pitch: a telephone carries 300 to 3400 Hz.",
    "%": "The strength is the share of the sound that is lost.",
    "times": "1 is the voice's own pace.",
    "semitones": "Twelve semitones make an octave.",
    "ms": "1000 ms make a second.",
}
_WORST_FIRST = ("broke", "derailed", "unfair", "unjudged", "passed")


@dataclass(frozen=True)
class PointView:
    number: int
    point: Point
    counts: Counts
    before: Counts | None
    """The baseline's, where it was compared."""

    @property
    def by_scenario(self) -> dict[str, list[Trial]]:
        """The worst first."""
        trials = defaultdict(list)
        for trial in sorted(self.point.trials, key=lambda one: _WORST_FIRST.index(one.grade)):
            trials[trial.scenario].append(trial)
        return trials

    @property
    def effects(self) -> str:
        """What a profile is made of."""
        condition = self.point.condition
        known = (one for one in condition.effects if is_known(one) and condition.kind == "profile")
        return ", ".join(spec_of(effect).describe(effect) for effect in known)


@dataclass(frozen=True)
class Dot:
    x: float
    label: str
    """Empty where labels would crowd."""
    view: PointView
    is_breaking_point: bool


@dataclass(frozen=True)
class CurveChart:
    curve: Curve
    dots: list[Dot]
    joined: bool
    """False where the points have no order of harshness."""
    unintelligible_x: float | None
    meaning: str
    """Of the effect and its unit."""


class SweepView:
    holding_rate, lowest_rate = curves.HOLDING_PASS_RATE, curves.HOLDING_LOWEST_RATE
    fewest_calls, false_alarm_share = curves.FEWEST_HOLDING_CALLS, FALSE_ALARM_SHARE

    def __init__(self, sweep: Sweep) -> None:
        self._sweep, compared = sweep, sweep.comparison.points if sweep.comparison else ()
        before = {one.label: one.before for one in compared}
        self.points = {
            point.condition.label: PointView(number, point, point.counts, before.get(point.condition.label))
            for number, point in enumerate(sweep.points, 1)
        }
        self.has_baseline_curves = bool(compared)
        self.compares_a_part = any(one.after != self.points[one.label].counts for one in compared)
        self.compared = describe_comparison(sweep.comparison) if sweep.comparison else ""
        self.failing_when_clean = curves.failing_when_clean(sweep.points)
        self.counts = Counts.of(sweep.trials)

    @property
    def other_points(self) -> list[PointView]:
        return [view for view in self.points.values() if view.point.condition.kind != "effect"]

    @cached_property
    def charts(self) -> list[CurveChart]:
        clean = [view for view in self.other_points if view.point.condition.kind == "clean"]
        return [_chart(curve, clean + [self.points[label] for label in curve.labels]) for curve in self._sweep.curves]

    @staticmethod
    def failures(change: BaselineChange) -> list[str]:
        """Before and after."""
        return [f"{failures(side, change.measure)} of {side.counted}" for side in (change.before, change.after)]


def _chart(curve: Curve, views: list[PointView]) -> CurveChart:
    width, label_every = 100 / len(views), (len(views) - 1) // _MOST_LABELS + 1
    values = [view.point.condition.value for view in views]
    dots = [
        Dot(
            x=round((place + 0.5) * width, 2),
            label="" if place % label_every else _label(view.point),
            view=view,
            is_breaking_point=curve.fails_from is not None and values[place] == curve.fails_from,
        )
        for place, view in enumerate(views)
    ]
    garbled_x = None if curve.unintelligible_from is None else values.index(curve.unintelligible_from) * width
    spec = spec_of(views[-1].point.condition.effects[0])
    meaning = f"{spec.name.replace('_', ' ').capitalize()}: {spec.summary}. {_UNITS.get(spec.unit, '')}".strip()
    return CurveChart(curve, dots, spec.monotonic, garbled_x, meaning)


def _label(point: Point) -> str:
    if point.condition.kind == "clean":
        return "clean"
    return "on" if point.condition.value is None else f"{point.condition.value:g}"
