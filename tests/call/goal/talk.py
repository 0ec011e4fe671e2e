"""Talks to a caller with a goal as a text agent would, without sockets."""

from haize_voice.call.caller import AgentReply, KeepWaiting
from haize_voice.call.goal.caller import GoalCaller
from haize_voice.call.goal.memory import CallerMemory
from haize_voice.llm.embeddings import load_embedder
from haize_voice.model.case import Case
from haize_voice.model.policy import Policy
from haize_voice.model.scenario import Scenario
from haize_voice.model.settings import Settings
from haize_voice.session.call_request import CallRequest
from haize_voice.session.prerender import TurnRenderer, prepare_caller

SETTINGS = Settings()


def scenario_of(goal, facts, **caller):
    return Scenario.model_validate({"name": "test", "facts": facts, "caller": {"goal": goal, **caller}})


class Talk:
    def __init__(self, scenario, case=None, replaying=None):
        self.request = CallRequest(scenario, Policy(rules=()), case or Case.clean(scenario), replaying=replaying)
        self.caller = prepare_caller(TurnRenderer(self.request, None), SETTINGS).caller
        self.said = []

    def voiced(self, cues):
        memory = CallerMemory(self.request.scenario, self.request.case, load_embedder().similarities, by_voice=True)
        return GoalCaller(self.request.case, memory, cues)

    def hear(self, *replies):
        """The caller's words or keys after the last of these replies; None if it hung up."""
        for reply in replies:
            move = self.caller.respond(AgentReply(reply, frozenset()))
            if move is None or isinstance(move, KeepWaiting):
                words = move and "[waits]"
                continue
            self.caller.note_said(move.turn)
            self.said.append(move.turn)
            words = move.turn.words or f"[{move.turn.press}]"
        return words
