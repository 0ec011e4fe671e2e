"""One conversation with a text agent: the same caller, without sound."""

import time
from collections.abc import Awaitable

from haize_voice.call.caller import AgentReply, Improvise, LiveCaller, Render
from haize_voice.call.log import caller_utterance
from haize_voice.model.case import PlannedTurn
from haize_voice.model.cue import Cue
from haize_voice.model.errors import AgentError
from haize_voice.model.frame import Frame, HangUp, Text, Tool, Transfer
from haize_voice.model.take import Delivery, Take
from haize_voice.model.transcript import Conditions, Ending, Fault, ToolCall, Utterance
from haize_voice.runtime.threads import run_in_thread
from haize_voice.session.call_request import CallRequest
from haize_voice.session.improviser import improvise
from haize_voice.session.prerender import TurnRenderer, prepare_caller
from haize_voice.session.shared_models import SharedModels
from haize_voice.transports.codec import CallSetup
from haize_voice.transports.network.text_agents import TextAgent, connect_text

_LATENCY_STEP_MS = 100


class TextCall:
    def __init__(self, shared: SharedModels, request: CallRequest, setup: CallSetup) -> None:
        self._shared, self._request, self._setup = shared, request, setup
        self._turns: list[Utterance] = []
        self._tools: list[ToolCall] = []
        self._deliveries: list[Delivery] = []
        self._unanswered: list[int] = []
        self._transfer: ToolCall | None = None
        self._ending: Ending = "caller_hung_up"

    async def run(self) -> tuple[Take, None]:
        """Raises AgentError only if the agent never answered."""
        renderer = TurnRenderer(self._request, renderer=None)
        caller = (await run_in_thread(prepare_caller, renderer, self._shared.settings)).caller
        if line := self._request.line:
            await line.before_dialling()
        agent = await connect_text(self._shared.settings, self._setup)
        if line:
            line.note_connected(in_real_time=False)
        fault = None
        try:
            await self._converse(caller, agent)
        except AgentError as error:
            if not any(turn.speaker == "agent" for turn in self._turns):
                raise
            fault = Fault.of(error)
        finally:
            await agent.aclose()
        conditions = Conditions(
            clock="text",
            ending=fault.ending if fault else self._ending,
            duration_ms=0,
            opens=self._setup.opens,
            unanswered=tuple(self._unanswered),
            fault=fault,
            transfer=self._transfer,
            shows_transfers=agent.protocol.shows_transfers,
            unanswerable=caller.unanswerable,
        )
        call_id, shows_tools = self._setup.call_id, agent.protocol.shows_tools
        take = Take(
            transcript=self._request.transcript(call_id, conditions, self._turns, self._tools, shows_tools),
            deliveries=tuple(self._deliveries),
            diverged=caller.unsent() if self._request.replaying else None,
            warnings=tuple(agent.protocol.warnings),
        )
        return take, None

    async def _converse(self, caller: LiveCaller, agent: TextAgent) -> None:
        nothing = AgentReply("", frozenset())
        may_greet = self._setup.opens == "agent" or agent.speaks_unasked
        reply = await self._take_in(agent, agent.reply(None)) if may_greet else nothing
        while self._ending != "agent_hung_up":
            match caller.respond(reply):
                case Cue(turn=turn) | Render(turn=turn):
                    pass
                case Improvise() as move:
                    improvised = await run_in_thread(improvise, self._shared, self._request, self._turns, move)
                    if improvised is None:
                        return
                    turn = improvised
                case None:
                    return
                case _:
                    reply = await self._take_in(agent, agent.wait())
                    continue
            if turn.hang_up:
                return
            if line := self._request.line:
                await line.before_turn()
                if line.is_dismissed:
                    return
            caller.note_said(turn)
            reply = await self._say(agent, turn) if turn.words or turn.press else nothing

    async def _say(self, agent: TextAgent, turn: PlannedTurn) -> AgentReply:
        index = len(self._turns)
        self._deliveries.append(Delivery(turn=turn, turn_index=index))
        self._turns.append(caller_utterance(turn))
        text = self._turns[index].text
        reply = await self._take_in(agent, agent.press(text) if turn.press else agent.reply(text))
        if not reply.text and not self._transfer:
            self._unanswered.append(index)
        return reply

    async def _take_in(self, agent: TextAgent, answer: Awaitable[list[Frame]]) -> AgentReply:
        said, asked_s = [], time.monotonic()
        frames = await answer
        # Rounded down, so that a quick agent's calls are stored alike on every run.
        latency_ms = int((time.monotonic() - asked_s) * 1000) // _LATENCY_STEP_MS * _LATENCY_STEP_MS
        latency_ms = 0 if agent.speaks_unasked else latency_ms
        for frame in frames:
            if isinstance(frame, Text) and frame.text.strip():
                said.append(frame.text)
                self._turns.append(Utterance(speaker="agent", text=frame.text, latency_ms=latency_ms))
            elif isinstance(frame, Tool):
                self._tools.append(ToolCall(**vars(frame), after_turns=len(self._turns)))
            elif isinstance(frame, Transfer):
                self._transfer, self._ending = ToolCall.of_transfer(frame.target, len(self._turns)), "agent_hung_up"
            elif isinstance(frame, HangUp):
                self._ending = "agent_hung_up"
        if agent.fault:
            raise agent.fault
        words = " ".join(said)
        return AgentReply(words, await run_in_thread(self._shared.behaviours, self._request.policy, words))
