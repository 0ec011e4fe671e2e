"""Runs a spoken call with an agent that gets and gives text. Our own models do its platform's hearing and speaking."""

import asyncio
from collections.abc import Sequence

import numpy as np

from haize_voice.call.engine import CallEngine
from haize_voice.call.log import SentTurn
from haize_voice.call.playout import AUDIBLE_PEAK
from haize_voice.call.relay.phrases import CallerPhrase, phrases_of
from haize_voice.call.relay.platform import RelayPlatform
from haize_voice.model.audio import SAMPLE_RATE_HZ, Audio, from_int16, to_int16, to_samples
from haize_voice.model.errors import AgentError
from haize_voice.model.transcript import Utterance
from haize_voice.runtime.threads import run_urgent
from haize_voice.session.drivers import BetweenSteps, Serve
from haize_voice.session.shared_models import SharedModels
from haize_voice.speech.g711 import ulaw_decode, ulaw_encode
from haize_voice.speech.vad import runs
from haize_voice.transports.resampling import Resampler
from haize_voice.transports.transport import Connection
from haize_voice.transports.wire_audio import TELEPHONE

AGENT_VOICE = "john"
_LONGEST_PAUSE_SAMPLES = to_samples(260)
_TICK_SAMPLES = to_samples(100)


class Relay:
    """The call's clock stands still while we compute, so our own slowness is never held against the agent."""

    def __init__(self, shared: SharedModels, engine: CallEngine, connection: Connection, may_run_ahead: bool) -> None:
        self._shared, self._engine, self._connection = shared, engine, connection
        self._may_run_ahead = may_run_ahead
        self._platform = RelayPlatform()
        self._fault: AgentError | None = None
        self._clips_heard = 0
        self._lost_at_ms: set[int] = set()

    @property
    def warnings(self) -> list[str]:
        lost = "our recogniser made out nothing in one of the caller's turns, so the agent never got it"
        return [lost] if self._lost_at_ms else []

    async def run(self, serve: Serve, between_steps: BetweenSteps) -> None:
        engine, platform, loop = self._engine, self._platform, asyncio.get_running_loop()
        reading = asyncio.create_task(self._read())
        try:
            await asyncio.sleep(0)  # A greeting from the TwiML is there already.
            while not engine.ending:
                tick_end = engine.now + _TICK_SAMPLES
                started_s = loop.time()
                while not engine.ending and engine.now < tick_end:
                    await self._step(serve)
                await between_steps()
                if reading.done():
                    reading.result()
                if self._fault and not platform.speech.current:  # What it said before the fault is still evidence.
                    raise self._fault
                frames, platform.to_agent = platform.to_agent, []
                await self._connection.send([*frames, platform.quiet(engine.now)])
                is_idle = platform.is_closed or (self._may_run_ahead and self._connection.is_idle)
                # Whatever held us up, the agent gets the whole tick to answer what it was just sent.
                spent_s = 0 if frames else loop.time() - started_s
                await asyncio.sleep(0 if is_idle else _TICK_SAMPLES / SAMPLE_RATE_HZ - spent_s)
        finally:
            reading.cancel()

    def take_words(self) -> str:
        """Those of the segment of the agent's speech that has just ended."""
        return self._platform.speech.take_words(self._engine.now)

    def as_delivered(self, turns: Sequence[Utterance]) -> list[Utterance]:
        """The agent cannot be held to a turn that our own recogniser lost."""
        return [
            turn.never_arrived() if turn.speaker == "caller" and turn.start_ms in self._lost_at_ms else turn
            for turn in turns
        ]

    async def _read(self) -> None:
        try:
            while not self._platform.is_closed:
                self._platform.receive(await self._connection.receive(), self._engine.now)
                await asyncio.sleep(0)
        except AgentError as error:
            self._fault = error
            self._platform.close(None)

    async def _step(self, serve: Serve) -> None:
        engine, platform = self._engine, self._platform
        platform.advance(engine.now)
        if (sentence := platform.speech.upcoming) is not None:
            audio = await run_urgent(self._spoken, sentence)
            if platform.speech.upcoming == sentence:  # The agent may have sent something in its place meanwhile.
                platform.speak(audio, engine.now)
        frames, platform.to_caller = platform.to_caller, []
        engine.receive(frames)
        if not engine.ending:
            engine.step()
        for request in engine.take_requests():
            await serve(request)
        for sent in engine.log.sent[self._clips_heard :]:
            self._clips_heard += 1
            platform.hear(await run_urgent(self._phrases_in, sent), to_samples(sent.delivery.start_ms))

    def _spoken(self, sentence: str) -> Audio:
        """A voice may linger at a comma for a second, and the pause would be taken for the agent's."""
        audio = self._shared.synthesiser.speak(sentence, AGENT_VOICE)
        is_kept = np.ones(len(audio), dtype=bool)
        for start, end in runs(np.abs(audio) <= AUDIBLE_PEAK):
            if end - start > _LONGEST_PAUSE_SAMPLES:
                is_kept[start + _LONGEST_PAUSE_SAMPLES // 2 : end - _LONGEST_PAUSE_SAMPLES // 2] = False
        return audio[is_kept]

    def _phrases_in(self, sent: SentTurn) -> list[CallerPhrase]:
        """The clip is heard as it would arrive over a telephone line. A platform removes echo and jitter."""
        delivery, samples = sent.delivery, to_int16(sent.clip)
        if (delivery.turn and delivery.turn.press) or not len(samples):
            return phrases_of(delivery, ())
        if stall := delivery.stall:
            samples[to_samples(stall.at_ms) : to_samples(stall.at_ms + stall.duration_ms)] = 0
        on_the_line = ulaw_decode(ulaw_encode(Resampler(SAMPLE_RATE_HZ, TELEPHONE.rate_hz).push(samples)))
        audio = from_int16(Resampler(TELEPHONE.rate_hz, SAMPLE_RATE_HZ).push(on_the_line))
        phrases = phrases_of(delivery, self._shared.listener().words(audio))
        if not phrases and delivery.turn and delivery.turn.words:
            self._lost_at_ms.add(delivery.start_ms)
        return phrases
