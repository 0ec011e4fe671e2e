"""A sweep's curves, laid out from the clean call to the harshest point. Places are percentages."""

from dataclasses import dataclass

from haize_voice.model.sweep import Counts, Curve, Point, Sweep
from haize_voice.perturb.catalogue import EFFECTS

_MOST_LABELS = 6


@dataclass(frozen=True)
class Dot:
    x: float
    label: str
    """Empty where labels would crowd."""
    counts: Counts
    is_breaking_point: bool


@dataclass(frozen=True)
class CurveChart:
    curve: Curve
    points: list[Point]
    dots: list[Dot]
    joined: bool
    """False where the points have no order of harshness."""
    unintelligible_x: float | None


def curve_charts(sweep: Sweep) -> list[CurveChart]:
    clean = [point for point in sweep.points if point.condition.kind == "clean"]
    return [_chart(curve, clean + sweep.points_of(curve)) for curve in sweep.curves]


def _chart(curve: Curve, points: list[Point]) -> CurveChart:
    width, label_every = 100 / len(points), (len(points) - 1) // _MOST_LABELS + 1
    values = [point.condition.value for point in points]
    dots = [
        Dot(
            x=round((place + 0.5) * width, 2),
            label="" if place % label_every else _label(point),
            counts=point.counts,
            is_breaking_point=curve.fails_from is not None and point.condition.value == curve.fails_from,
        )
        for place, point in enumerate(points)
    ]
    garbled_x = None if curve.unintelligible_from is None else values.index(curve.unintelligible_from) * width
    joined = curve.effect in EFFECTS and EFFECTS[curve.effect].monotonic
    return CurveChart(curve, points, dots, joined, garbled_x)


def _label(point: Point) -> str:
    if point.condition.kind == "clean":
        return "clean"
    return "on" if point.condition.value is None else f"{point.condition.value:g}"
