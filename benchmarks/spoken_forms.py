"""Whether each form of each kind of fact is heard back on a clean line, with Piper and Whisper.

python benchmarks/spoken_forms.py [--voices ljspeech john] [--listeners base small]
"""

import argparse
from collections import Counter

from haize_voice.language.meaning import meaning_margin
from haize_voice.model.facts import KnownValues
from haize_voice.model.scenario import Turn
from haize_voice.perturb.wording.rewordings import rewordings
from haize_voice.perturb.wording.wording import Rewording, is_form
from haize_voice.speech.recognition import load_listener
from haize_voice.speech.synthesis import DEFAULT_VOICE, Synthesiser

KNOWN = KnownValues(
    {
        "name": "Maya Park",
        "birth_date": "1984-03-19",
        "day": "Thursday",
        "time": "10:30 AM",
        "amount": "1250.40",
        "phone": "2025550147",
        "pin": "0417",
        "plate": "7KXT204",
        "email": "kim_ross@example.com",
        "address": "4512 Birch Dr., Apt. 6",
        "guests": "12",
        "size": "large",
    }
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--voices", nargs="+", default=[DEFAULT_VOICE])
    parser.add_argument("--listeners", nargs="+", default=["base", "small"], help="each is tried until one understands")
    arguments = parser.parse_args()
    turns = [Turn(say=f"It's {kind.say(value)}.") for kind, value in KNOWN.values]
    turns += [Turn(say="Yes, that's right.", keep=("yes",)), Turn(say="No, thank you.", keep=("negation",))]
    wordings = [Rewording(str(turn.say), (), turn.keep) for turn in turns]
    wordings += [each for turn in turns for each in rewordings(turn, KNOWN, 0) if is_form(each.tactics)]
    for voice in arguments.voices:
        tally = Counter(
            ("other forms" if each.tactics else "plain", is_heard(each, voice, arguments.listeners))
            for each in wordings
            if "carrier" not in "".join(each.tactics)
        )
        for group in ("plain", "other forms"):
            print(f"{voice}, {group}: {tally[group, True]} of {tally[group, True] + tally[group, False]} heard")


def is_heard(wording: Rewording, voice: str, listeners: list[str]) -> bool:
    audio, heard = Synthesiser().speak(wording.text, voice), ""
    for model in listeners:
        heard = load_listener(model, "ctranslate2", "cpu").transcribe(audio)
        if meaning_margin(wording.text, heard, wording.keep, KNOWN.quoted_in(wording.text)) > 0:
            return True
    print(f"  {wording.text!r} was heard as {heard!r}", flush=True)
    return False


if __name__ == "__main__":
    main()
