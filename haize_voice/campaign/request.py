"""What a command or the API asks of a run or a sweep, as one value."""

import random
import time
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from pydantic import Field, InstanceOf, ValidationError

from haize_voice.model.errors import InputError
from haize_voice.model.run import RunOptions
from haize_voice.model.run_defaults import ExecutorName
from haize_voice.model.settings import Settings

if TYPE_CHECKING:  # It is slow to import, and the time limit counts from the request.
    from haize_voice.campaign.run_folder import RunFolder


class RunRequest(RunOptions):
    """The options that run.json keeps, and those that hold only this once."""

    suite: str
    settings: InstanceOf[Settings]
    config: Path | None = Field(None, description="The settings file, where one was named.")
    out: Path | None = None
    resume: bool = False
    start_from: tuple[Path, ...] = ()
    executor: ExecutorName = "local"
    quiet: bool = False
    replay_url: str | None = Field(None, description="For replay commands, where the agent's own will be gone by then.")
    started_s: float = Field(default_factory=time.monotonic, description="When the time limit began to count.")

    @classmethod
    def of(cls, **given: object) -> Self:
        """None means that it was not given."""
        try:
            return cls.model_validate({name: value for name, value in given.items() if value is not None})
        except ValidationError as error:
            raise InputError("; ".join(f"{wrong['loc'][0]}: {wrong['msg']}" for wrong in error.errors())) from None

    @property
    def given_options(self) -> dict[str, Any]:
        return self.model_dump(include=set(RunOptions.model_fields), exclude_unset=True)

    def options_for(self, folder: "RunFolder") -> RunOptions:
        """A resumed run keeps its seed, and whatever was not asked for anew."""
        if not (self.resume and folder.has_plan):
            return RunOptions(**{"seed": random.randrange(1_000_000), **self.given_options})
        stored = folder.read_plan().options
        if stored.is_sweep != self.is_sweep:
            held, asked = ("sweep", "run") if stored.is_sweep else ("run", "sweep")
            raise InputError(f"holds a {held}, not a {asked}; go on with `haize-voice {held} --resume`", folder.path)
        return stored.model_copy(update={**self.given_options, "seed": stored.seed})
