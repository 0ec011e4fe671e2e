"""A conversation in text with an agent whose platform would do the hearing and the speaking."""

import asyncio

from haize_voice.language.ssml import without_ssml
from haize_voice.model.errors import AgentError
from haize_voice.model.frame import MAX_REPLY_CHARACTERS, Frame, HangUp, Prompt, Spoken, Text, Transfer, Words
from haize_voice.model.settings import Limits
from haize_voice.transports.transport import Connection

_AFTER_QUESTION_S = 0.1


class RelayedConversation:
    def __init__(self, connection: Connection, limits: Limits) -> None:
        self._connection, self._limits = connection, limits
        self.fault: AgentError | None = None

    async def answer(self, prompt: Prompt | None, is_owed: bool = True) -> list[Frame]:
        """What the agent says and does until it falls silent. Unless a reply is owed, the wait for one is short."""
        if prompt:
            await self._connection.send([prompt])
        frames: list[Frame] = []
        try:
            await self._gather(frames, is_owed)
        except AgentError as error:
            self.fault = error
        return await self._as_text(frames)

    async def _gather(self, frames: list[Frame], is_owed: bool) -> None:
        patience_s, pause_s = self._limits.patience / 1000, self._limits.end_of_turn / 1000
        wait_s, said, is_whole = patience_s if is_owed else pause_s, "", False
        while not (is_whole and self._connection.is_idle) and len(said) <= MAX_REPLY_CHARACTERS:
            try:
                async with asyncio.timeout(wait_s):
                    received = await self._connection.receive()
            except TimeoutError:
                return
            for frame in received:
                frames.append(frame)
                if isinstance(frame, HangUp | Transfer):
                    return
                if isinstance(frame, Words):
                    said, is_whole = said + frame.text, frame.is_last
                    if frame.is_last and any(isinstance(one, Words) and one.then for one in frames):
                        return
                    # An agent may send each sentence as a reply of its own, and end the call a moment later.
                    after_s = _AFTER_QUESTION_S if said.rstrip().endswith("?") else pause_s
                    wait_s = after_s if is_whole and said.strip() else patience_s

    async def _as_text(self, frames: list[Frame]) -> list[Frame]:
        """Pieces join up, around any tool call that came between them. An ending comes last."""
        joined: list[Frame] = []
        text_at: int | None = None
        ending: list[Frame] = []
        for frame in frames:
            if isinstance(frame, HangUp | Transfer):
                ending = [frame]
            elif not isinstance(frame, Words):
                is_mid_sentence = text_at is not None and not _text(joined[text_at]).rstrip().endswith((".", "?", "!"))
                text_at = text_at if is_mid_sentence else None
                joined.append(frame)
            else:
                ending = [frame.then] if frame.then else ending
                if text_at is None and frame.text.strip():
                    text_at = len(joined)
                    joined.append(Text("agent", ""))
                if text_at is not None:
                    joined[text_at] = Text("agent", _text(joined[text_at]) + frame.text + " " * frame.is_last)
        joined = [Text("agent", without_ssml(one.text)) if isinstance(one, Text) else one for one in joined]
        await self._connection.send([Spoken(one.text, 0) for one in joined if isinstance(one, Text)])
        return joined + ending


def _text(frame: Frame) -> str:
    return frame.text if isinstance(frame, Text) else ""
