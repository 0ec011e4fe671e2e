"""Finds an account's records of one sort, such as `shipped_order_number` and `delivered_order_number`."""

from collections import defaultdict
from collections.abc import Mapping

from haize_voice.language.asking.known_fact import KnownFact
from haize_voice.language.kinds import kind_of


def records_in(account: Mapping[str, str]) -> dict[str, dict[str, str]]:
    """By the end that their names share. A scenario's fact of that name is the one that its caller gives."""
    sorts: defaultdict[tuple[str, str], list[KnownFact]] = defaultdict(list)
    for fact in (KnownFact(name, value, kind_of(name, value)) for name, value in account.items()):
        if fact.kind.name in ("code", "choice", "quantity") and fact.words:
            words = fact.words.split()
            thing = " ".join(words[-2:]) if words[-1] in ("number", "id", "code") else words[-1]
            sorts[thing, fact.kind.name].append(fact)
    return {
        thing.replace(" ", "_"): {fact.name: fact.value for fact in facts}
        for (thing, _), facts in sorts.items()
        if len(facts) > 1
    }
