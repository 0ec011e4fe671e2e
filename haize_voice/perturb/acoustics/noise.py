"""The user's own noise: a recording, or a folder from which each call draws one."""

from functools import lru_cache
from pathlib import Path

from haize_voice.model.audio import Audio, to_samples
from haize_voice.perturb.acoustics.background import background
from haize_voice.perturb.dsp import close_loop, excerpt
from haize_voice.perturb.options import Option
from haize_voice.perturb.recordings import RECORDING_SUFFIXES, levelled_recording
from haize_voice.perturb.spec import EffectContext
from haize_voice.speech.level import active_rms

_SEAM_SAMPLES = to_samples(20)
_DRAWS = 20


@lru_cache(maxsize=16)
def _recordings_in(folder: Path) -> tuple[Path, ...]:
    files = (
        path
        for path in folder.rglob("*")
        if path.suffix.lower() in RECORDING_SUFFIXES and not path.name.startswith(".")
    )
    found = tuple(sorted(path for path in files if path.is_file()))
    if not found:
        raise ValueError(f"{folder} holds no recordings ({', '.join(RECORDING_SUFFIXES)})")
    return found


def _recordings(written: str) -> tuple[Path, ...]:
    path = Path(written).expanduser().absolute()
    if not written or not path.exists():
        raise ValueError(f"there is no file or folder {written!r}")
    return _recordings_in(path) if path.is_dir() else (path,)


def _noise(samples: int, context: EffectContext) -> Audio:
    paths = _recordings(context.options["path"])
    recording = levelled_recording(paths[context.call_rng.integers(len(paths))])
    loop = close_loop(recording, min(_SEAM_SAMPLES, len(recording) // 2))
    # The hush between a dog's barks, turned up to the level asked for, would not be the user's noise.
    audible_rms = active_rms(loop) / 3
    for _ in range(_DRAWS):
        if active_rms(noise := excerpt(loop, samples, context.rng)) >= audible_rms:
            return noise
    loudest = int(abs(loop).argmax())
    return loop.take(range(loudest - samples // 2, loudest + (samples + 1) // 2), mode="wrap")


SPEC = background(
    "noise", "your own recording, or one from a folder", _noise, options={"path": Option(_recordings, required=True)}
)
