"""Whether a default import leaves anything private, whether its scenario runs, and whether the sides are told apart.

python benchmarks/real_calls.py [harper-valley] [development] [fresh] [unseen]
"""

import functools
import os
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

import diskcache
import jellyfish
from real_calls_data import RealCall, calls_of
from whisper_data import uncached_listener

import haize_voice
from haize_voice.campaign.run_folder import RunFolder
from haize_voice.files.scenarios import load_suite
from haize_voice.language.written_forms import normalise
from haize_voice.model.errors import InputError
from haize_voice.model.settings import Models
from haize_voice.recordings.channels import ChannelLayout
from haize_voice.recordings.importing import ImportRequest, import_call
from haize_voice.recordings.reading import read_call
from haize_voice.scaffold.bundled_agents import find_bundled, serving
from haize_voice.speech.audio_files import read_audio, write_audio
from haize_voice.speech.recognition import Listener, load_listener

GROUPS = ("harper-valley", "development", "fresh", "unseen")
NEAR_SPELLING = 0.9
DIGITS_THAT_TELL = 4


def leaks(private: list[str], text: str) -> list[str]:
    """Names in any near spelling, and any four digits in a row of a number."""
    words = set(re.findall(r"[a-z]+", text.lower()))
    numbers = [re.sub(r"\D", "", number) for number in re.findall(r"\d[\d ,-]*", normalise(text))]

    def is_there(detail: str) -> bool:
        if detail.isdigit():
            parts = (detail[start:][:DIGITS_THAT_TELL] for start in range(len(detail) - DIGITS_THAT_TELL + 1))
            return any(part in number for part in parts for number in numbers)
        similarities = (jellyfish.jaro_similarity(detail.lower(), word) for word in words)
        return max(similarities, default=0) >= NEAR_SPELLING or detail in text

    return list(filter(is_there, private))


def cached_values(cache: Path) -> list[str]:
    """All but the bundled agent's own speech, which is audio."""
    stores = [diskcache.Cache(file.parent) for file in cache.rglob("cache.db") if file.parent.name != "speech"]
    return [str(store[key]) for store in stores for key in store]


def sides_outcome(call: RealCall, path: Path, swapped: bool) -> str:
    write_audio(path, *((call.agent, call.caller) if swapped else (call.caller, call.agent)))
    listener = load_listener(Models().reference)
    try:
        worked_out = read_call(path, ChannelLayout(), listener)
    except InputError:
        return "refused"
    return "right" if worked_out == read_call(path, ChannelLayout(caller_channel=int(swapped)), listener) else "wrong"


def measure(call: RealCall, folder: Path, agent_url: str, fresh_listener: Listener) -> Counter[str]:
    path, suite = folder / f"{call.private[0]}.wav", folder / "suite"
    counts = Counter(f"sides {name}: {sides_outcome(call, path, name == 'swapped')}" for name in ("right", "swapped"))
    try:
        imported = import_call(ImportRequest(path, suite, "support", facts=call.facts), Models())
    except InputError as error:
        print(f"{call.name}: {error}")
        return counts + Counter(["calls", "imports refused"])
    heard = [fresh_listener.transcribe(read_audio(clip)) for clip in suite.rglob("*.wav")]
    written = imported.path.read_text().replace(imported.path.stem, "")
    haize_voice.run(suite, agent_url, calls=1, triage_calls=0, seed=1, shrink=False, out=folder / "run")
    take = next(RunFolder(folder / "run").calls()).take
    spoke = [turn for turn in take.transcript.turns if turn.speaker == "caller"]
    ran = bool(load_suite(suite) and spoke and take.transcript.conditions.fault is None)
    cached = cached_values(Path(os.environ["HAIZE_VOICE_CACHE"]))
    found = leaks(call.private, " . ".join([written, *heard, *cached]))
    print(f"{call.name}: {dict(counts)}, ran: {ran}, cached: {len(cached)}, leaked: {found}", flush=True)
    print(re.sub(r"(?m)^", "    ", written[written.index("facts:") :]), f"heard: {heard}", file=sys.stderr)
    measured = {"details": len(call.private), "details leaked": len(found), "cache entries": len(cached)}
    return counts + Counter(calls=1, ran=ran, turns=imported.turns, clips=imported.clips, **measured)


def main() -> None:
    groups = {group: list(calls_of(group)) for group in sys.argv[1:] or GROUPS}
    # Each call is read five times. Sharing the listener's memory saves four fifths of the time.
    Listener.private = functools.cache(Listener.private)
    fresh_listener = uncached_listener(Models().reference)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["HAIZE_VOICE_CACHE"] = f"{scratch}/cache"
        with serving(find_bundled("support"), hardened=True) as url:
            for group, calls in groups.items():
                counts = (measure(call, Path(scratch, call.name), url, fresh_listener) for call in calls)
                print(f"{group}: {dict(sum(counts, Counter()))}", flush=True)


if __name__ == "__main__":
    main()
