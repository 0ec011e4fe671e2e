"""One spoken call, from dialling to its take."""

import asyncio
from dataclasses import replace

import numpy as np

from haize_voice.call.agent_speech import Recognise
from haize_voice.call.caller import AgentReply, Render
from haize_voice.call.cut_off import mark_cut_off
from haize_voice.call.engine import CallEngine, EngineRequest
from haize_voice.call.mixer import OutboundMixer
from haize_voice.call.silences import hold_audio_after_ms
from haize_voice.judges.checks.catalogue import CHECKS
from haize_voice.model.audio import FRAME_SAMPLES, Audio, silence, to_ms, to_samples
from haize_voice.model.cue import LineTiming
from haize_voice.model.errors import AgentError
from haize_voice.model.frame import HangUp
from haize_voice.model.health import checks_speed
from haize_voice.model.policy import Policy
from haize_voice.model.settings import Settings
from haize_voice.model.sound import CallSound
from haize_voice.model.take import Recording, Take
from haize_voice.model.transcript import Conditions, Fault, Utterance
from haize_voice.runtime.own_process import end_start_up
from haize_voice.runtime.stop import STOPPED_UNJUDGED, StopDelay
from haize_voice.runtime.threads import run_for_caller, run_in_thread, run_urgent, start_in_thread
from haize_voice.session.call_request import CallRequest
from haize_voice.session.call_sound import OwnDelays, PlacedCallSound
from haize_voice.session.drivers import run_in_lockstep, run_on_wall_clock
from haize_voice.session.improviser import improvise
from haize_voice.session.live_voices import ready_for_new_words
from haize_voice.session.prerender import TurnRenderer, prepare_caller
from haize_voice.session.relay import AGENT_VOICE, Relay
from haize_voice.session.shared_models import SharedModels
from haize_voice.session.transcription import AgentTranscription
from haize_voice.speech.live_vad import LiveVoiceDetector
from haize_voice.transports.codec import CallSetup
from haize_voice.transports.registry import bundled_codecs, is_relay_protocol
from haize_voice.transports.transport import Connection, Transport

_PATIENCE_MARGIN_MS = 1000
_GRACE_S = 0.5
_LAST_REPLY_MS = 10_000


def _fit_to_policy(settings: Settings, policy: Policy) -> Settings:
    """A timing rule can only break if the call runs in real time and the caller outwaits its limit."""
    checks = [(rule, CHECKS[rule.check]) for rule in policy.enabled_rules if rule.check]
    waits_ms = [check.limit_ms(rule) + _PATIENCE_MARGIN_MS for rule, check in checks if check.needs_patience]
    limits = settings.limits.model_copy(update={"patience": max([settings.limits.patience, *waits_ms])})
    needs_wall_clock = any(check.needs_wall_clock for _, check in checks)
    return settings.model_copy(update={"limits": limits, "clock": "realtime" if needs_wall_clock else settings.clock})


class VoiceCall:
    def __init__(self, shared: SharedModels, request: CallRequest, setup: CallSetup, transport: Transport) -> None:
        self._shared, self._request, self._setup, self._transport = shared, request, setup, transport
        self._settings = _fit_to_policy(shared.settings, request.policy)
        self._renderer = TurnRenderer(request, shared.renderer)
        self._transcription = AgentTranscription(shared, request.policy)
        self._lateness_ms: list[float] = []
        self._relay: Relay | None = None
        self._sound: CallSound | None = None
        self._recording: Recording | None = None

    async def run(self) -> tuple[Take, Recording]:
        """Raises AgentError only if the call never connected."""
        await run_in_thread(self._load_models)
        prepared = await run_in_thread(prepare_caller, self._renderer, self._settings)
        is_speech = await run_in_thread(LiveVoiceDetector)
        end_start_up()
        if line := self._request.line:
            await line.before_dialling()
        connection = await self._transport.open(replace(self._setup, offers_lockstep=self._settings.clock == "auto"))
        if line:
            line.note_connected(in_real_time=connection.capabilities.clock != "lockstep")
        try:
            self._renderer = replace(self._renderer, dtmf_as_tones=not connection.capabilities.keys)
            if self._renderer.dtmf_as_tones and any(turn.press for turn in self._request.case.all_turns()):
                prepared = await run_urgent(prepare_caller, self._renderer, self._settings)
            mixer = OutboundMixer(prepared.bed, prepared.line, self._request.case.seed, connection.capabilities.packets)
            agent_opens, is_paced = self._setup.opens == "agent", connection.capabilities.paced
            self._engine = CallEngine(prepared.caller, mixer, is_speech, self._settings.limits, agent_opens, is_paced)
            if len(connection.early_speech):
                await run_urgent(self._engine.hear_early, connection.early_speech)
            in_real_time = connection.capabilities.clock != "lockstep"
            with ready_for_new_words(self._request, self._shared.synthesiser, in_real_time):
                fault = await self._converse(connection)
            if line:
                line.close()
        except BaseException:
            await connection.close()
            raise
        with StopDelay() as stop_delay:  # The call is over, so a run that stops now still keeps it.
            try:
                await connection.close()
            except asyncio.CancelledError:
                stop_delay.cancelled = True
            sent = self._engine.log.sent
            lateness_ms = [0.0] * (len(connection.early_speech) // FRAME_SAMPLES) + self._lateness_ms
            deliveries = [one.delivery for one in sent]
            delays = OwnDelays(lateness_ms, prepared.line.jitter_ms, deliveries, connection.network_gaps)
            self._finish(connection, delays)
            transcribing = start_in_thread(self._transcribe_the_rest, connection, delays)
            if await stop_delay.wait(transcribing, _GRACE_S):
                turns, indexes = transcribing.result()
                fault = fault or self._transcription.fault
            else:
                transcribing.cancel()
                turns, indexes = self._transcribe()
                fault = fault or Fault(kind="harness", message=STOPPED_UNJUDGED)
        clips = tuple(one.clip for one in sent)
        caller = self._recording.caller if self._recording else _join(mixer.channel)
        agent = self._recording.agent if self._recording else _join(self._engine.agent.channel)
        recording = Recording(caller, agent, clips, prepared.bed)
        return self._take(connection, prepared.line, fault or self._engine.log.fault, turns, indexes), recording

    def _finish(self, connection: Connection, delays: OwnDelays) -> None:
        engine, now_ms = self._engine, to_ms(self._engine.now)
        # A transfer takes effect once the agent's words have played.
        drops_queue = connection.capabilities.drops_audio_on_close and engine.log.transfer is None
        engine.finish(drops_queue, to_samples(delays.longest_ms(now_ms - _LAST_REPLY_MS, now_ms)))

    def _transcribe_the_rest(self, connection: Connection, delays: OwnDelays) -> tuple[list[Utterance], list[int]]:
        for request in self._engine.take_requests():
            if isinstance(request, Recognise):
                self._engine.supply_transcript(request, self._recognise(request))
        engine = self._engine
        self._recording = Recording(connection.as_carried(_join(engine.mixer.channel)), _join(engine.agent.channel))
        if not connection.capabilities.clears:
            mark_cut_off(engine.segments, engine.log.sent, engine.agent.channel)
        turns, indexes = self._transcribe()
        turns = self._transcription.settle_doubts(turns)
        if not connection.capabilities.text:  # There, the agent's voice is ours.
            sound = PlacedCallSound(self._recording, delays, self._shared.listener())
            turns = sound.of_turns(turns, checks_speed(self._settings.health))
            self._sound = sound.of_call(turns, engine.ending == "agent_hung_up", engine.agent.unplayed)
        self._shared.tidy_up()
        return turns, indexes

    def _recognise(self, request: Recognise) -> AgentReply:
        known_words = self._relay.take_words() if self._relay else request.words
        return self._transcription.recognise(request.start_ms, request.audio, known_words)

    def _transcribe(self) -> tuple[list[Utterance], list[int]]:
        engine = self._engine
        turns, indexes = engine.log.transcribe(engine.segments, to_ms(engine.line_closed_at))
        return self._relay.as_delivered(turns) if self._relay else turns, indexes

    def _load_models(self) -> None:
        """The caller's voice is not among them: it loads when it has words to say that are not cached."""
        self._shared.listener()
        bundled_codecs()  # A message that cannot be read is shown to each.
        if is_relay_protocol(self._settings.protocol) and (voice := self._shared.synthesiser.model_of(AGENT_VOICE)):
            voice.load()

    async def _converse(self, connection: Connection) -> Fault | None:
        try:
            if connection.capabilities.text:
                self._relay = Relay(self._shared, self._engine, connection, self._settings.clock == "auto")
                await self._relay.run(self._serve, self._keep_in_step)
            elif connection.capabilities.clock == "lockstep":
                await run_in_lockstep(self._engine, connection, self._serve, self._keep_in_step)
            else:
                await run_on_wall_clock(self._engine, connection, self._serve, self._lateness_ms, self._keep_in_step)
            if self._engine.ending != "agent_hung_up":
                await connection.send([HangUp()])
            if connection.unreadable:
                raise connection.unreadable
        except AgentError as error:
            fault = Fault.of(error)
            self._engine.end(fault.ending)
            return fault
        return None

    async def _keep_in_step(self) -> None:
        if line := self._request.line:
            while line.next_turn < sum(sent.delivery.turn is not None for sent in self._engine.log.sent):
                await line.before_turn()
            if line.is_dismissed:
                self._engine.end("caller_hung_up")

    async def _serve(self, request: EngineRequest) -> None:
        if isinstance(request, Recognise):
            self._engine.supply_transcript(request, await run_urgent(self._recognise, request))
        elif isinstance(request, Render):
            self._engine.supply(await run_urgent(self._renderer.cue, request.turn, request.attempt))
        else:
            so_far, _ = self._engine.log.transcribe(self._engine.segments, to_ms(self._engine.now))
            turn = await run_for_caller(improvise, self._shared, self._request, so_far, request)
            self._engine.supply(await run_urgent(self._renderer.cue, turn) if turn else None)

    def _take(
        self, connection: Connection, line: LineTiming, fault: Fault | None, turns: list[Utterance], indexes: list[int]
    ) -> Take:
        engine = self._engine
        indexed = list(zip(engine.log.sent, indexes, strict=True))
        # An agent that placed the call is right to wait for a hello.
        owed_greeting = engine.turn_taking.greeting_missed and not self._settings.hooks.trigger
        unanswered = [-1] * owed_greeting + [index for sent, index in indexed if sent.unanswered]
        if self._relay:  # The agent owes no answer to what its platform never passed on.
            unanswered = [index for index in unanswered if index < 0 or turns[index].protocol_text]
        lateness_ms = self._lateness_ms or [0.0]
        conditions = Conditions(
            clock=connection.capabilities.clock,
            ending=engine.ending or "failed",
            duration_ms=to_ms(engine.now),
            opens=self._setup.opens,
            unanswered=tuple(unanswered),
            patience_ms=self._settings.limits.patience,
            frame_lateness_p99_ms=round(float(np.percentile(lateness_ms, 99)), 1),
            frame_lateness_max_ms=round(max(lateness_ms), 1),
            caller_delay_ms=to_ms(engine.turn_taking.longest_delay_samples),
            noisy_line=engine.mixer.line_is_noisy,
            hold_audio_after_ms=hold_audio_after_ms(engine.agent.channel, turns),
            holds_ms=engine.log.holds_ms(engine.now),
            sound=self._sound,
            fault=fault,
            agent_keys=engine.log.agent_keys,
            transfer=engine.log.transfer_call(turns),
            shows_transfers=connection.capabilities.transfers,
            unanswerable=engine.caller.unanswerable,
        )
        tools, shows_tools = engine.log.tool_calls(turns), connection.capabilities.tool_calls
        return Take(
            transcript=self._request.transcript(self._setup.call_id, conditions, turns, tools, shows_tools),
            deliveries=tuple(sent.delivery.model_copy(update={"turn_index": index}) for sent, index in indexed),
            line=line,
            diverged=(engine.turn_taking.missed_anchor or engine.caller.unsent()) if self._request.replaying else None,
            warnings=(*connection.warnings, *(self._relay.warnings if self._relay else ())),
        )


def _join(channel: list[Audio]) -> Audio:
    return np.concatenate([silence(0), *channel])
