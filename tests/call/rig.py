"""Runs the engine against a scripted agent, with tones for speech and no sockets, models or sleeps."""

from dataclasses import replace

import numpy as np

from haize_voice.call.agent_speech import Recognise
from haize_voice.call.caller import AgentReply, Render
from haize_voice.call.engine import CallEngine
from haize_voice.call.mixer import OutboundMixer
from haize_voice.call.scripted_caller import ScriptedCaller
from haize_voice.model.audio import Clip, silence, to_ms, to_samples
from haize_voice.model.case import PlannedTurn
from haize_voice.model.cue import Anchor, Cue, LineTiming
from haize_voice.model.frame import HangUp, Sound
from haize_voice.model.settings import Limits


def tone(ms, level=0.3):
    return (level * np.sign(np.sin(np.arange(to_samples(ms)) * 0.2 + 0.1))).astype(np.float32)


def speech(ms):
    return Sound(tone(ms))


def pause(ms):
    return Sound(silence(to_samples(ms)))


def cue(turn_id, say="Words.", ms=600, anchor=None, **fields):
    spoken = not {"press", "wait", "hang_up"} & fields.keys()
    turn = PlannedTurn(id=turn_id, say=say if spoken else None, **fields)
    audio = tone(ms if spoken else 0)
    return Cue(turn, Clip(audio, len(audio)), anchor or Anchor())


class Rig:
    """`replies[n]` is sent `delay_ms` after the caller's nth turn ends; the first is the greeting.

    `heard` gives the text and behaviours of each segment in turn; after them every segment is a question.
    """

    def __init__(self, script, replies, heard=(), delay_ms=300, recognition_ms=0, opens=True, **options):
        self.limits = Limits(**options.pop("limits", {}))
        mixer = OutboundMixer(options.pop("bed", None), options.pop("line", LineTiming()), seed=1)
        is_paced = options.pop("is_paced", False)
        caller = options.pop("caller", None) or ScriptedCaller(script, **options)
        self.engine = CallEngine(caller, mixer, lambda frame: frame.any(), self.limits, opens, is_paced)
        self.replies, self.heard = list(replies), list(heard)
        self.delay_ms, self.recognition_ms = delay_ms, recognition_ms
        self.sent, self.recognised, self.at = [], [], {}
        self.drops_queue, self.closes_after_ms = False, None

    def run(self):
        engine, pending, turns_seen = self.engine, [], 0
        self.at.setdefault(0, []).extend(self.replies.pop(0) if self.replies else [])
        while not engine.ending:
            now_ms = to_ms(engine.now)
            engine.receive(self.at.pop(now_ms, []))
            self.sent += [(now_ms, frame) for frame in engine.step()]
            turns = [sent.delivery for sent in engine.log.sent if sent.delivery.turn]
            if len(turns) > turns_seen and self.replies:
                due_ms = turns[-1].start_ms + turns[-1].speech_ms + self.delay_ms
                self.at.setdefault(due_ms, []).extend(self.replies.pop(0))
                if self.closes_after_ms is not None and not self.replies:
                    self.at.setdefault(due_ms + self.closes_after_ms // 20 * 20, []).append(HangUp())
            turns_seen = len(turns)
            pending += [(now_ms + self.recognition_ms, request) for request in engine.take_requests()]
            while pending and pending[0][0] <= now_ms:
                self.serve(pending.pop(0)[1])
        engine.finish(self.drops_queue)
        for request in [request for _, request in pending] + engine.take_requests():
            self.serve(request)
        self.turns, _ = engine.log.transcribe(engine.segments, to_ms(engine.line_closed_at))
        self.caller = [turn for turn in self.turns if turn.speaker == "caller"]
        self.agent = [turn for turn in self.turns if turn.speaker == "agent"]
        return self

    def serve(self, request):
        if isinstance(request, Recognise) and request.words:
            self.engine.supply_transcript(request, AgentReply(request.words, frozenset(), is_exact=True))
        elif isinstance(request, Recognise):
            self.recognised.append(request.audio)
            text, *behaviours = self.heard.pop(0) if self.heard else ("Yes?",)
            self.engine.supply_transcript(request, AgentReply(text, frozenset(behaviours)))
        elif isinstance(request, Render):
            self.engine.supply(replace(cue("x"), turn=request.turn))

    def frames(self, kind):
        return [(at_ms, frame) for at_ms, frame in self.sent if isinstance(frame, kind)]
