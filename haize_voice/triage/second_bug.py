"""Looks for another bug behind a rule that already has a finding.

Two causes with a kind of change in common are taken for one bug, as an acceptance takes them. So are two that act on
one turn and draw the same words, since noise, timing and wording all change what the agent hears there.
"""

from collections.abc import Sequence

from haize_voice.model.bug_id import BugId, words_hash
from haize_voice.model.case import Case
from haize_voice.model.finding import Finding
from haize_voice.model.health import HEALTH_RULES
from haize_voice.perturb.changes import (
    Change,
    ChangeVoice,
    Perturb,
    Reword,
    Volunteer,
    changes_in,
    need_of,
    without_changes,
)
from haize_voice.triage.hit_triage import FindingWithAudio, HitTriage
from haize_voice.triage.redials import CallPlacer, Redials
from haize_voice.triage.reference import ReferenceListener
from haize_voice.triage.run_so_far import RunSoFar
from haize_voice.triage.same_bug import cause_of, has_known_cause
from haize_voice.triage.simpler import cut_after_failure, frozen, without_unheard_changes

_HEARD = (Reword, Perturb, ChangeVoice, Volunteer)


def may_have_another_cause(hit: Finding) -> bool:
    """A health check has one finding for a run, and nobody should have to review a rule that is known to break."""
    return bool(hit.needs) and hit.result.rule not in HEALTH_RULES and not hit.result.unproven


def without_known_causes(hit: Finding, known: Sequence[Finding]) -> Case | None:
    """If the hit plainly lacks each known cause, its case with no change that may be one, if any is left."""
    if not (known and may_have_another_cause(hit) and all(map(has_known_cause, known))):
        return None
    clean = Case.clean(hit.scenario)
    case = without_unheard_changes(hit.call.model_copy(update={"case": frozen(hit.call)}), clean)
    changes = changes_in(case, clean)
    if any(all(_has_its_like(changes, needed) for needed in cause_of(one)) for one in known):
        return None
    words = words_hash(hit.result)
    alike = [change for change in changes if any(_may_be_its_cause(change, one, words) for one in known)]
    rest = without_changes(case, clean, alike)
    if not (rest.turns or rest.has_goal):
        return None
    return (
        rest if changes_in(cut_after_failure(hit.call.model_copy(update={"case": rest}), hit.result), clean) else None
    )


def _has_its_like(changes: Sequence[Change], needed: Change) -> bool:
    return any(_kind(one) == _kind(needed) and _share_a_place(one, needed) for one in changes)


def _may_be_its_cause(change: Change, known: Finding, words: str) -> bool:
    """`words` stands for the offending words that followed the change."""
    cause, known_words = cause_of(known), BugId.parse(known.id).words
    is_heard_there = isinstance(change, _HEARD) and any(
        isinstance(needed, _HEARD) and _share_a_place(change, needed) for needed in cause
    )
    says_otherwise = bool(words and known_words) and words != known_words
    return _kind(change) in map(_kind, cause) or (is_heard_there and not says_otherwise)


def _share_a_place(one: Change, other: Change) -> bool:
    return one.at == other.at or None in (one.at, other.at)


def _kind(change: Change) -> str:
    return "acoustics" if need_of(change) == "voice" else need_of(change)


async def find_second_bug(
    hit: Finding, known: Sequence[Finding], placer: CallPlacer, reference: ReferenceListener, so_far: RunSoFar
) -> FindingWithAudio | None:
    """One call settles most hits. The rule fails the run already, so only a bug that is proven distinct is kept."""
    if (case := without_known_causes(hit, known)) is None:
        return None
    redials, saved = Redials(placer, reference, hit), list[FindingWithAudio]()
    redials.needs_proof = True
    placed = await redials.dial_all([case], "shrink")
    if not placed or (fair := await redials.fair_violation(placed[0])) is None:
        return None

    async def save(found: FindingWithAudio) -> None:
        saved[:] = [found]

    start = FindingWithAudio(hit, placed[0].recording).changed(call=placed[0].call, result=fair[0], rounds=1)
    found = await HitTriage(start, placer, reference, save, so_far).run(lambda _: True)
    return saved[0] if has_known_cause(found) and all(_are_distinct(found, one) for one in known) else None


def _are_distinct(found: Finding, known: Finding) -> bool:
    """A bug that shows at random, whatever is changed, can seem to have any cause. It does not seem steady."""
    words = BugId.parse(found.id).words
    is_alike = any(_may_be_its_cause(change, known, words) for change in cause_of(found))
    return not is_alike and (found.replay.is_steady or known.replay.is_steady)
