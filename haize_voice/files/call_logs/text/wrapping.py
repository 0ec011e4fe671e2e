"""Tells the rest of a turn, on a line with no label, from a reply that has lost its label."""

import re
from collections.abc import Sequence
from itertools import pairwise

from haize_voice.files.call_logs.text.labels import leading_turn
from haize_voice.files.call_logs.text.layout import LIST_ITEM, SENTENCE_END, DialogueLine
from haize_voice.language.sentences import is_unfinished
from haize_voice.language.speaker_signs import speaker_signs

_NARROWEST_WRAP = 30
_RAGGED_SHARE = 0.9
_LINES_OF_A_TURN = 40


class Wrapping:
    def __init__(self, lines: Sequence[DialogueLine]) -> None:
        self._lines = lines
        self._width = max((len(line.text.rstrip()) for line in lines), default=0)
        breaks = [(one, after) for one, after in pairwise(lines) if not after.speaker and not after.blanks_above]
        # One full line may just be the longest, so a second has to show that the file is wrapped.
        self._full = {after.number for one, after in breaks if self._leaves_no_room(one, after)}
        labels = [found[1] for line in lines if line.speaker and (found := leading_turn(line.text))]
        self._has_labels_apart = not any(words.strip() for words in labels)

    def may_be_a_reply(self, at: int, speaker: str, said: str) -> bool:
        """Whether line `at`, which follows what the caller has `said`, may be the agent's."""
        above, line = self._lines[at - 1 : at + 1]
        words, ending = line.text.strip(), said[-200:]
        is_cased = ending != ending.lower()
        if (is_cased and words[0].islower() and not line.blanks_above) or ending.endswith((",", ":")):
            return False
        if LIST_ITEM.match(words) and LIST_ITEM.match(above.text.lstrip()):
            return False
        has_ended = bool(SENTENCE_END.search(ending))
        if is_unfinished(ending) and not has_ended:
            return False
        as_agent, as_caller = speaker_signs(words[:500])
        following = next((one.speaker for one in self._lines[at : at + _LINES_OF_A_TURN] if one.speaker), None)
        is_wrapped = line.number in self._full and len(self._full) > 1
        if is_wrapped and not has_ended:
            return False
        if as_agent > as_caller or following == speaker:
            return True
        if as_caller > as_agent or is_wrapped or self._has_labels_apart:
            return False
        if has_ended or line.blanks_above:
            return True
        is_a_new_sentence = re.match(r"(?!I\b)[A-Z]", words) and line.number not in self._full
        return bool(is_a_new_sentence) or (following is None and not is_cased)

    def _leaves_no_room(self, line: DialogueLine, after: DialogueLine) -> bool:
        needed = len(line.text.rstrip()) + 1 + len(after.text.split()[0])
        return self._width >= _NARROWEST_WRAP and needed > _RAGGED_SHARE * self._width
