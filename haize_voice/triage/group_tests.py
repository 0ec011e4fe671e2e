"""Chooses which subsets of a failing case's parts to try, so that each call says the most about which are needed.

A *guess* is a set of parts that may be all that the failure needs. A test fails if it holds the true guess. Sets are
rows of booleans, with a column for each part.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import prod

import numpy as np
from numpy.typing import NDArray

Subsets = NDArray[np.bool_]
Chances = NDArray[np.float64]

_MOST_GUESSES = 2048
_LIKELIEST_GUESSES = 24
_UNION_SIZES = (2, 3, 4, 6, 8, 12, 16, 24)
_UNIONS_OF_A_SIZE = 16
_FEWEST_TESTS_WITH_A_BET = 3
_LEAST_BITS = 0.08


@dataclass(frozen=True)
class Suspect:
    """One thing that may be needed, in one of several forms. Two forms at once amount to the last, and widest."""

    forms: Sequence[tuple[frozenset[int], float]]
    """Each form's parts, and the odds that it is needed."""
    own_parts: Sequence[int]
    """Those that belong to it, as against those that it only rests on."""
    is_counted: bool = True
    """Each of these that is needed makes another likelier, so that a cause of several is never a great surprise."""


@dataclass(frozen=True)
class SubsetResult:
    parts: frozenset[int]
    failed: bool
    doubt: float = 0
    """How much of its weight a guess keeps if this result speaks against it."""


@dataclass(frozen=True)
class GroupTests:
    tests: list[frozenset[int]]
    """The most telling first. Empty once every part is known to be needed."""
    likeliest: frozenset[int]
    chance: float
    """That the likeliest guess is right."""


def plan_tests(
    size: int,
    suspects: Sequence[Suspect],
    results: Sequence[SubsetResult],
    barred: Sequence[frozenset[int]],
    most: int,
) -> GroupTests:
    """Up to `most` tests to run side by side. A `barred` set is neither a test nor an answer."""
    guesses, chances = _guesses(size, suspects, results)
    unwanted = _rows(size, barred)
    is_allowed = ~_equal(guesses, unwanted).any(axis=1)
    if not is_allowed.any():
        return GroupTests([], frozenset(range(size)), 1)
    guesses, chances = guesses[is_allowed], chances[is_allowed] / chances[is_allowed].sum()
    proofs = _widened(_without_each(guesses[_within(guesses, guesses[:1])[:, 0]], guesses[0]), suspects)
    pool = _distinct(_widened(np.vstack([_possible_tests(guesses, chances), proofs]), suspects))[0]
    pool = pool[~pool.all(axis=1) & ~_equal(pool, unwanted).any(axis=1)]
    # The answer has to be dialled in the end, and so has each step down from it, so such tests save a later call.
    is_proof = _equal(pool, proofs).any(axis=1) & ~_equal(pool, guesses[:1])[:, 0]
    saved_calls = (_equal(pool, guesses) * chances).sum(axis=1) + is_proof * chances[0] / 2
    if most >= _FEWEST_TESTS_WITH_A_BET:  # It is often right, and the run may end before a later round.
        saved_calls += _equal(pool, guesses[:1])[:, 0]
    chosen = _most_telling(_within(guesses, pool), chances, saved_calls, most)
    return GroupTests([_parts(pool[index]) for index in chosen], _parts(guesses[0]), float(chances[0]))


def _guesses(size: int, suspects: Sequence[Suspect], results: Sequence[SubsetResult]) -> tuple[Subsets, Chances]:
    """The likeliest first. They are built a suspect at a time, so that only the likeliest need be kept."""
    failed = [one for one in results if one.failed]
    passed = [one for one in results if not one.failed and len(one.parts) < size]
    passed_tests, doubts = _rows(size, [one.parts for one in passed]), np.array([one.doubt for one in passed])
    # Once no later suspect lies outside a test that passed, it is known which guesses that test speaks against.
    decided_at = np.zeros(len(passed), dtype=np.intp)
    for index, suspect in enumerate(suspects):
        decided_at[~passed_tests[:, list(suspect.own_parts)].all(axis=1)] = index
    guesses, weights, counts = np.zeros((1, size), dtype=bool), np.ones(1), np.zeros(1)
    for index, suspect in enumerate(suspects):
        forms = _rows(size, [frozenset(), *(parts for parts, _ in suspect.forms)])
        odds = [own * prod(one.doubt for one in failed if not parts <= one.parts) for parts, own in suspect.forms]
        more = suspect.is_counted * forms.any(axis=1)
        guesses = (guesses[:, None] | forms).reshape(len(guesses) * len(forms), size)
        weights = (np.outer(weights, [1, *odds]) * (1 + np.outer(counts, more))).ravel()
        counts = (counts[:, None] + more).ravel()
        if (is_due := decided_at == index).any():
            weights *= np.where(_within(guesses, passed_tests[is_due]), doubts[is_due], 1).prod(axis=1)
        kept = np.argsort(-weights, kind="stable")[: min(_MOST_GUESSES, np.count_nonzero(weights))]
        guesses, weights, counts = guesses[kept], weights[kept] / weights.max(), counts[kept]
    guesses, places = _distinct(guesses)
    chances = np.bincount(places, weights) / weights.sum()
    order = np.argsort(-chances, kind="stable")
    return guesses[order], chances[order]


def _possible_tests(guesses: Subsets, chances: Chances) -> Subsets:
    """Each is a union of guesses, and so a case that can be dialled."""
    draws = np.random.default_rng(0).choice(len(guesses), (_UNIONS_OF_A_SIZE, max(_UNION_SIZES)), p=chances)
    drawn = np.logical_or.accumulate(guesses[draws], axis=1)
    likeliest = guesses[:_LIKELIEST_GUESSES]
    everything = np.ones(guesses.shape[1], dtype=bool)
    unions = [np.logical_or.accumulate(likeliest), *(drawn[:, count - 1] for count in _UNION_SIZES)]
    return np.vstack([likeliest, *unions, _without_each(guesses, everything)])


def _without_each(guesses: Subsets, parts: Subsets) -> Subsets:
    """For each of these parts that some guess lacks, the union of the guesses that lack it."""
    lacking = ~guesses[:, parts & ~guesses.all(axis=0)]
    unions: Subsets = lacking.T @ guesses
    return unions


def _widened(tests: Subsets, suspects: Sequence[Suspect]) -> Subsets:
    for own in (list(suspect.own_parts) for suspect in suspects if len(suspect.own_parts) > 1):
        tests[:, own] |= tests[:, own].sum(axis=1, keepdims=True) > 1
    return tests


def _most_telling(fails: Subsets, chances: Chances, bonus: Chances, most: int) -> list[int]:
    """One at a time, take the test whose outcome is the least foreseeable from those taken before it."""
    chosen: list[int] = []
    groups, failing = np.zeros(len(chances), dtype=np.intp), fails * chances[:, None]
    is_open = fails.sum(axis=0) > 0
    while len(chosen) < most and is_open.any():
        order = np.argsort(groups, kind="stable")
        starts = np.flatnonzero(np.diff(groups[order], prepend=-1))
        whole, failed = np.add.reduceat(chances[order], starts)[:, None], np.add.reduceat(failing[order], starts)
        bits = (_entropy(failed) + _entropy(whole - failed) - _entropy(whole)).sum(axis=0) + bonus
        best = int(np.argmax(np.where(is_open, bits.round(9), -1)))
        if chosen and bits[best] < _LEAST_BITS:
            break
        chosen.append(best)
        is_open[best] = False
        groups = 2 * groups + fails[:, best]
    return chosen


def _entropy(chances: Chances) -> Chances:
    return -chances * np.log2(np.maximum(chances, 1e-300))


def _within(inner: Subsets, outer: Subsets) -> Subsets:
    """A row for each of the first, and a column for each of the second."""
    is_within = np.ones((len(inner), len(outer)), dtype=bool)
    for own, lacking in zip(np.packbits(inner, axis=1).T, np.packbits(~outer, axis=1).T, strict=True):
        is_within &= own[:, None] & lacking == 0
    return is_within


def _equal(first: Subsets, second: Subsets) -> Subsets:
    same_size: Subsets = first.sum(axis=1)[:, None] == second.sum(axis=1)
    return _within(first, second) & same_size


def _distinct(rows: Subsets) -> tuple[Subsets, NDArray[np.intp]]:
    """In their first order, and for each row its place among them."""
    seen: dict[bytes, int] = {}
    places = np.array([seen.setdefault(row.tobytes(), len(seen)) for row in rows], dtype=np.intp)
    return rows[np.unique(places, return_index=True)[1]], places


def _rows(size: int, sets: Sequence[frozenset[int]]) -> Subsets:
    rows = np.zeros((len(sets), size), dtype=bool)
    for row, parts in zip(rows, sets, strict=True):
        row[list(parts)] = True
    return rows


def _parts(row: Subsets) -> frozenset[int]:
    return frozenset(np.flatnonzero(row).tolist())
