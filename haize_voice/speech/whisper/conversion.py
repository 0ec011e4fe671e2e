"""Keeps a converted copy of each Whisper model."""

import os
import sys
from functools import partial
from pathlib import Path
from subprocess import PIPE, Popen

from haize_voice.model.errors import ModelError
from haize_voice.runtime.cache import cache_folder
from haize_voice.runtime.converted import converted_folder
from haize_voice.runtime.downloads import fetch_file, fetch_optional_file, fingerprint
from haize_voice.runtime.logs import log
from haize_voice.runtime.memo import content_key

_CONVERSION_VERSION = "2"


def converted_model(source: str, lead_in: bool = False) -> Path:
    """The folder of the converted model.

    A model made for a lead-in needs one before all its audio; without, it is a standard CTranslate2 model.
    """
    weights_file = fetch_file(source, "model.safetensors")
    key = content_key(_CONVERSION_VERSION, fingerprint(weights_file))[:12]
    name = f"{Path(source).resolve().name}-{key}{'-lead-in' if lead_in else ''}"
    try:
        return converted_folder(name, partial(_convert, source, lead_in))
    except OSError as error:
        raise ModelError(f"cannot store the converted model in {cache_folder()}: {error.strerror or error}") from error


def _convert(source: str, lead_in: bool, folder: Path) -> None:
    """In a process of its own, which can neither stall the calls on the line nor leave its memory behind."""
    for filename in ("config.json", "tokenizer.json"):
        fetch_file(source, filename)
    fetch_optional_file(source, "generation_config.json")
    log.info("converting the ASR model %s", source)
    command = [sys.executable, "-P", "-m", f"{__package__}.converter", source, str(folder), *["lead-in"] * lead_in]
    variables = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "PYTHONIOENCODING": "utf-8:backslashreplace"}
    # It ends when its input is closed.
    with Popen(command, stdin=PIPE, stderr=PIPE, env=variables, start_new_session=True) as process:
        assert process.stderr is not None
        complaint = process.stderr.read().decode(errors="replace").strip().rpartition("\n")[2]
        if code := process.wait():
            raise ModelError(complaint or f"converting {source} ended with the status {code}; is memory short?")
