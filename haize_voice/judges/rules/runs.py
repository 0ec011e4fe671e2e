"""Groups the utterances that belong together."""

from collections.abc import Callable, Iterable, Sequence

from haize_voice.model.transcript import Utterance


def runs_of(
    turns: Sequence[Utterance], indexes: Iterable[int], goes_on: Callable[[Utterance, Utterance], bool]
) -> list[list[int]]:
    """The indexes, cut wherever a turn does not go on from the one before it."""
    runs: list[list[int]] = []
    for index in indexes:
        if runs and goes_on(turns[runs[-1][-1]], turns[index]):
            runs[-1].append(index)
        else:
            runs.append([index])
    return runs
