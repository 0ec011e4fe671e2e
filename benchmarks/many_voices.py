"""Sweeps one short booking over many voices, against the hardened booking agent.

    python benchmarks/many_voices.py [--kokoro FOLDER] [--out FOLDER] [VOICE_OR_SET ...]

Run it again with the same --out to go on where it stopped.
"""

import argparse
import tempfile
import time
from pathlib import Path

import haize_voice
from haize_voice.reports.terminal import print_run
from haize_voice.scaffold.bundled_agents import find_bundled, serving

SCENARIO = """\
name: short-booking
facts: {day: Saturday, party_size: 6}
caller:
  turns:
    - say: A table for {party_size} on {day}.
    - say: Yes, please.
expect:
  - {tool: book_table, arguments: {day: "{day}", party_size: "{party_size}"}}
"""
ONE_OF_EACH_OTHER_LANGUAGE = ("ef_dora", "ff_siwis", "hm_omega", "im_nicola", "jf_alpha", "pm_alex", "zf_xiaobei")
VOICES = ("john", "kokoro-english", *(f"kokoro:{name}" for name in ONE_OF_EACH_OTHER_LANGUAGE))


def main(scratch: Path) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("voices", nargs="*", default=VOICES)
    parser.add_argument("--kokoro", help="as `models.kokoro` in the settings")
    parser.add_argument("--out", type=Path, default=scratch / "sweep")
    arguments = parser.parse_args()
    (scenario := scratch / "short-booking.yaml").write_text(SCENARIO)
    settings = haize_voice.Settings(models={"kokoro": arguments.kokoro})
    with serving(find_bundled("booking"), hardened=True) as url:
        result = haize_voice.sweep(
            scenario, url, settings=settings, voices=arguments.voices, seed=0, out=arguments.out, resume=True
        )
    print_run(result.folder, result.summary)
    print(f"{len(result.summary.voices)} voices took {time.process_time():.0f} CPU s, without the agent's.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
