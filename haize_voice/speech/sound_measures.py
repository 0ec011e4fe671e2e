"""Measures the agent's audio once a call, for the health checks that judge its sound."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from haize_voice.model.audio import FRAME_SAMPLES, Audio, to_ms, to_samples
from haize_voice.model.sound import FaintSpeech, SpeechSound
from haize_voice.model.transcript import Utterance
from haize_voice.speech.distortion import clipped_share, without_tones
from haize_voice.speech.dropouts import Dropout, find_dropouts, is_broken_up
from haize_voice.speech.level import active_rms, frame_powers, normalise_speech, to_db, to_gain
from haize_voice.speech.playback_speed import may_be_off_speed, pace_of, playback_speed
from haize_voice.speech.recognition import Listener
from haize_voice.speech.vad import runs

_SHORTEST_SPEECH_SAMPLES = to_samples(200)
_MARGIN_MS = 100
_LONGEST_GAP_MS = 1500
_PARTS_TURNS_MS = 480
_SHORTEST_PACED_SAMPLES = to_samples(1000)
_LEAST_SUSPECT_SHARE = 0.3
_PAUSE_DB, _LEAST_PAUSE_FRAMES = -30.0, 10
_FAINT_DB, _LEAST_SWING_DB, _FAINT_LISTENED_MS = -42.0, 12.0, 8000
_FEWEST_FAINT_WORDS = 3


def with_sound(
    turns: Sequence[Utterance], channel: Audio, is_ours: Callable[[Dropout], bool] = lambda dropout: False
) -> list[Utterance]:
    """`is_ours` says whether we may have caused a gap in the agent's channel."""
    measured = list(turns)
    for indexes in _stretches(turns):
        start, end = _span(turns[indexes[0]])[0], _span(turns[indexes[-1]])[1]
        audio = without_tones(channel[start:end])
        found = find_dropouts(audio, active_rms(audio))
        gaps = [one.shifted(start) for one in found if one.resumes_abruptly] if is_broken_up(found, len(audio)) else []
        ends = [*(_span(turns[index])[0] for index in indexes[1:]), end]
        for index, before in zip(indexes, ends, strict=True):
            first, last = _span(turns[index])
            own = [gap for gap in gaps if first <= gap.start < before]
            measured[index] = _measured(turns[index], audio[first - start : last - start], own, is_ours)
    return measured


def _stretches(turns: Sequence[Utterance]) -> list[list[int]]:
    """The agent's turns, by index, together where no more than a long gap lies between them."""
    stretches: list[list[int]] = []
    for index, turn in enumerate(turns):
        if turn.speaker == "agent" and not turn.exact:
            last = turns[stretches[-1][-1]] if stretches else None
            if last is None or last.cut_short or (turn.start_ms or 0) - (last.end_ms or 0) > _LONGEST_GAP_MS:
                stretches.append([])
            stretches[-1].append(index)
    return stretches


def _span(turn: Utterance) -> tuple[int, int]:
    return to_samples(max((turn.start_ms or 0) - _MARGIN_MS, 0)), to_samples((turn.end_ms or 0) + _MARGIN_MS)


def _measured(turn: Utterance, audio: Audio, gaps: list[Dropout], is_ours: Callable[[Dropout], bool]) -> Utterance:
    if np.count_nonzero(audio) < _SHORTEST_SPEECH_SAMPLES // 2 or not (level := active_rms(audio - audio.mean())):
        return turn
    own = [gap for gap in gaps if not is_ours(gap)]
    # A gap that falls beside a pause runs into it.
    longest_ms = max((gap.ms for gap in own if gap.splits_a_sound), default=to_ms(len(audio)))
    sound = SpeechSound(
        level_db=round(to_db(level), 1),
        clipped_percent=round(100 * clipped_share(audio, level), 1),
        cuts=sum(gap.splits_a_sound for gap in own),
        gap_ms=sum(min(gap.ms, longest_ms) for gap in own),
        excused_cuts=sum(gap.splits_a_sound for gap in gaps if gap not in own),
    )
    # The listener notices shorter gaps itself, but was given the pieces between these one by one.
    is_in_pieces = any(gap.splits_a_sound and gap.ms >= _PARTS_TURNS_MS for gap in gaps)
    return turn.model_copy(update={"sound": sound, "unclear": turn.unclear or is_in_pieces})


def with_speed(turns: Sequence[Utterance], channel: Audio, listener: Listener) -> list[Utterance]:
    """Takes measured turns. Recognition is spent only where much of the speech is garbled, or sounds wrong."""
    clips = {index: channel[slice(*_span(turn))] for index, turn in enumerate(turns) if turn.sound}
    least_samples = max(_LEAST_SUSPECT_SHARE * sum(map(len, clips.values())), _SHORTEST_PACED_SAMPLES)
    suspects = [index for index in clips if not _has_gaps(turns[index])]

    def are_enough() -> bool:
        return sum(len(clips[index]) for index in suspects) >= least_samples

    for index in suspects.copy():
        is_understood = turns[index].has_words and not turns[index].unclear
        if is_understood and are_enough() and not _sounds_off_speed(turns[index], clips[index]):
            suspects.remove(index)
    if not are_enough():
        return list(turns)
    longest_first = sorted(suspects, key=lambda index: -len(clips[index]))
    speed = playback_speed(np.concatenate([clips[index] for index in longest_first]), listener)
    measured = list(turns)
    for index in suspects if speed != 1 else ():
        if sound := turns[index].sound:
            sound = sound.model_copy(update={"speed": round(speed, 2)})
            measured[index] = turns[index].model_copy(update={"sound": sound, "unclear": True})
    return measured


def _has_gaps(turn: Utterance) -> bool:
    return turn.sound is not None and turn.sound.cuts + turn.sound.excused_cuts > 0


def _sounds_off_speed(turn: Utterance, audio: Audio) -> bool:
    quiet = frame_powers(audio) < (active_rms(audio) * to_gain(_PAUSE_DB)) ** 2
    samples = len(audio) - FRAME_SAMPLES * sum(
        after - first for first, after in runs(quiet) if after - first >= _LEAST_PAUSE_FRAMES or not first
    )
    return samples >= _SHORTEST_PACED_SAMPLES and may_be_off_speed(audio, pace_of(turn.text, samples))


def faint_speech(turns: Sequence[Utterance], channel: Audio, listener: Listener) -> FaintSpeech | None:
    """Listens, once, where the caller heard no reply and yet the line carried something that rises and falls."""
    said = [turn for turn in turns if turn.speaker == "caller" and turn.takes_floor]
    edges_ms = [0, *(ms or 0 for turn in said for ms in (turn.start_ms, turn.end_ms)), to_ms(len(channel))]
    worded = [turn for turn in turns if turn.speaker == "agent" and turn.has_words]
    for start_ms, end_ms in list(pairwise(edges_ms))[::2]:
        if any((turn.start_ms or 0) < end_ms and start_ms < (turn.end_ms or 0) for turn in worded):
            continue
        audio = channel[to_samples(start_ms) : to_samples(min(end_ms, start_ms + _FAINT_LISTENED_MS))]
        audio = audio - np.median(audio) if len(audio) else audio
        level = active_rms(audio)
        if not 0 < level < to_gain(_FAINT_DB):
            continue
        if np.percentile(frame_powers(audio), 10) < (level * to_gain(-_LEAST_SWING_DB)) ** 2:
            words = listener.transcribe(normalise_speech(audio), "once").split()
            found = FaintSpeech(start_ms=start_ms, level_db=round(to_db(level), 1))
            return found if len(words) >= _FEWEST_FAINT_WORDS else None
    return None
