"""A review: its questions, and what is done with each reply."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from haize_voice.files.answers import load_answers, save_answer
from haize_voice.model.errors import InputError, unknown_name
from haize_voice.model.review import ReviewAnswer, ruling_in
from haize_voice.model.secrets import mask, secrets_of
from haize_voice.model.settings import Settings
from haize_voice.reviews.masking import without_private_details
from haize_voice.reviews.questions import Question, Reply
from haize_voice.session.secrets import MARK


class Review(ABC):
    def __init__(self, settings: Settings) -> None:
        self.settings, self.file = settings, Path(settings.answers)
        self.questions: list[Question] = []
        """One for all the hits with the same words, whether or not they wait."""
        self.warnings: list[str] = []
        self.exit_code = 2
        self.is_stale = True
        """An answer was given since the last refresh."""

    @abstractmethod
    def _read(self) -> Iterable[Question]:
        """Apply the answers as they now stand, and set the warnings and the exit code."""

    def refresh(self) -> None:
        if not self.is_stale:
            return
        grouped: dict[str, Question] = {}
        for question in sorted(self._read(), key=lambda one: not one.waits):
            first = grouped.setdefault(question.hit.id, question)
            grouped[question.hit.id] = replace(
                first,
                places=tuple(dict.fromkeys(first.places + question.places)),
                findings=tuple(dict.fromkeys(first.findings + question.findings)),
                is_private=first.is_private or question.is_private,
            )
        self.questions, self.is_stale = list(grouped.values()), False

    @property
    def waiting(self) -> list[Question]:
        return [question for question in self.questions if question.waits]

    def answer(self, question: Question, reply: Reply) -> ReviewAnswer:
        return self._save(*self._entry(question, reply))

    def answer_by_id(self, replies: Sequence[tuple[str, Reply]]) -> list[tuple[str, ReviewAnswer]]:
        """All are checked before any is saved."""
        entries: dict[str, ReviewAnswer] = {}
        for written, reply in replies:
            name, entry = self._entry_for(written.strip(), reply)
            if entries.setdefault(name, entry).answer != entry.answer:
                raise InputError(f"{written} was given two different answers; hits with the same words share one")
        return [(name, self._save(name, entry)) for name, entry in entries.items()]

    def _entry_for(self, written: str, reply: Reply) -> tuple[str, ReviewAnswer]:
        named = [one for one in self.questions if written in one.names]
        if not named and (earlier := load_answers(self.file).get(written)):
            changed = {"reason": reply.reason or earlier.reason, "misread": reply.misread or earlier.misread}
            return written, earlier.model_copy(update={"answer": reply.ruling, **changed})
        named = named or [one for one in self.questions if written and any(n.startswith(written) for n in one.names)]
        if len(named) > 1:
            raise InputError(f"{written!r} could be any of {', '.join(one.id for one in named)}")
        if not named:
            raise InputError(unknown_name("hit", written, [one.id for one in self.questions]))
        return self._entry(named[0], reply)

    def _entry(self, question: Question, reply: Reply) -> tuple[str, ReviewAnswer]:
        name, earlier = question.hit.answer_in(load_answers(self.file)) or (question.hit.id, None)
        entry, secrets = question.entry(reply), secrets_of(self.settings)
        if question.is_private:
            entry = without_private_details(entry, question.hit.transcript, self.settings.models.listener)
        readings = tuple(one.model_copy(update={"text": mask(one.text, secrets, MARK)}) for one in entry.readings)
        fields = {"said": mask(entry.said, secrets, MARK), "readings": readings}
        if earlier:
            reason = entry.reason or (earlier.reason if earlier.answer == entry.answer else "")
            fields |= {"findings": tuple(sorted({*earlier.findings, *entry.findings})), "reason": reason}
            fields |= {"words": earlier.words} | ({} if reply.turn else {"context": earlier.context})
        return name, entry.model_copy(update=fields)

    def _save(self, name: str, entry: ReviewAnswer) -> ReviewAnswer:
        self.is_stale = True
        save_answer(self.file, name, entry)
        return entry


def reply_of(written: str, reason: str = "") -> Reply:
    if (ruling := ruling_in(written)) is None:
        raise InputError(f"{written!r} is not an answer; give true, false alarm or accepted")
    return Reply(ruling, reason)
