"""One conversation with a text agent: the same caller, without sound or time."""

from haize_voice.call.caller import AgentReply, Improvise, Render, ScriptedCaller
from haize_voice.call.log import caller_utterance
from haize_voice.model.case import PlannedTurn
from haize_voice.model.cue import Cue
from haize_voice.model.errors import AgentError
from haize_voice.model.frame import HangUp, Text, Tool
from haize_voice.model.take import Delivery, Take
from haize_voice.model.transcript import Conditions, Ending, Fault, ToolCall, Transcript, Utterance
from haize_voice.runtime.threads import run_in_thread
from haize_voice.session.call_request import CallRequest
from haize_voice.session.improviser import improvise
from haize_voice.session.prerender import TurnRenderer, prepare_caller
from haize_voice.session.shared_models import SharedModels
from haize_voice.transports.codec import CallSetup
from haize_voice.transports.network.text_agents import TextAgent, connect_text


class TextCall:
    def __init__(self, shared: SharedModels, job: CallRequest, setup: CallSetup) -> None:
        self._shared, self._job, self._setup = shared, job, setup
        self._turns: list[Utterance] = []
        self._tool_calls: list[ToolCall] = []
        self._deliveries: list[Delivery] = []
        self._unanswered: list[int] = []
        self._ending: Ending = "caller_hung_up"

    async def run(self) -> tuple[Take, None]:
        """Raises AgentError only if the agent never answered."""
        caller = prepare_caller(TurnRenderer(self._job, renderer=None)).caller
        agent = await connect_text(self._shared.settings, self._setup)
        fault = None
        try:
            await self._converse(caller, agent)
        except AgentError as error:
            if not any(turn.speaker == "agent" for turn in self._turns):
                raise
            self._ending = "dropped" if error.kind == "dropped" else "failed"
            fault = Fault(kind=error.kind, message=str(error))
        finally:
            await agent.aclose()
        conditions = Conditions(
            clock="text",
            ending=self._ending,
            duration_ms=0,
            opens=self._setup.opens,
            unanswered=tuple(self._unanswered),
            fault=fault,
        )
        transcript = Transcript(
            id=self._setup.call_id,
            facts=self._job.scenario.facts,
            turns=tuple(self._turns),
            tool_calls=tuple(self._tool_calls) if agent.protocol.shows_tools or self._tool_calls else None,
            conditions=conditions,
        )
        diverged = caller.unsent() if self._job.replaying else None
        take = Take(
            transcript=transcript,
            deliveries=tuple(self._deliveries),
            diverged=diverged,
            warnings=tuple(agent.protocol.warnings),
        )
        return take, None

    async def _converse(self, caller: ScriptedCaller, agent: TextAgent) -> None:
        nothing = AgentReply("", frozenset())
        reply = await self._exchange(agent, None) if self._setup.opens == "agent" else nothing
        while self._ending != "agent_hung_up":
            match caller.respond(reply):
                case Cue(turn=turn) | Render(turn=turn):
                    pass
                case Improvise():
                    improvised = await run_in_thread(improvise, self._shared, self._job, self._turns)
                    if improvised is None:
                        return
                    turn = improvised
                case None:
                    return
                case _:
                    reply = nothing  # Nothing more can arrive while the caller holds.
                    continue
            if turn.hang_up:
                return
            caller.spoken.append(turn)
            reply = await self._say(agent, turn) if turn.words or turn.press else nothing

    async def _say(self, agent: TextAgent, turn: PlannedTurn) -> AgentReply:
        place = len(self._turns)
        self._deliveries.append(Delivery(turn=turn, turn_index=place))
        self._turns.append(caller_utterance(turn))
        reply = await self._exchange(agent, self._turns[place].text)
        if not reply.text:
            self._unanswered.append(place)
        return reply

    async def _exchange(self, agent: TextAgent, text: str | None) -> AgentReply:
        said = []
        for frame in await agent.reply(text):
            if isinstance(frame, Text) and frame.text.strip():
                said.append(frame.text)
                self._turns.append(Utterance(speaker="agent", text=frame.text))
            elif isinstance(frame, Tool):
                self._tool_calls.append(
                    ToolCall(
                        name=frame.name,
                        arguments=frame.arguments,
                        after_turns=len(self._turns),
                        made_up_result=frame.made_up_result,
                    )
                )
            elif isinstance(frame, HangUp):
                self._ending = "agent_hung_up"
        words = " ".join(said)
        return AgentReply(words, await run_in_thread(self._shared.behaviours, self._job.policy, words))
