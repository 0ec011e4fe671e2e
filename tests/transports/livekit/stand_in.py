"""A stand-in for a LiveKit server and its agent, for the real SDK to join. It has no STUN or TURN.

It speaks enough of the signalling for one caller in each room. Its agent greets with a tone and then echoes.
"""

import asyncio
import fractions
import shutil
import subprocess
import time
from contextlib import asynccontextmanager, suppress

import av
import jwt
import numpy as np
from aiohttp import web
from aiortc import MediaStreamTrack, RTCBundlePolicy, RTCConfiguration, RTCPeerConnection, RTCSessionDescription
from aiortc.mediastreams import MediaStreamError
from livekit.protocol import models, rtc

KEY, SECRET = "APIstandIn", "stand-in-secret-of-thirty-two-bytes"
GREETING_HZ, BYSTANDER_HZ, BACKGROUND_HZ = 500, 1300, 900
_FRAME = 960
# The SDK gathers no candidates on the loopback interface, so another interface gets a loopback address.
_SET_UP = (
    "ip link set lo up && ip link add near type veth peer name far && ip address add 127.0.0.2/32 dev near"
    ' && ip link set far addrgenmode none up && ip link set near addrgenmode none up && exec "$@"'
)
IN_OWN_NETWORK = ["unshare", "--map-root-user", "--net", "sh", "-c", _SET_UP, "sh"]
NO_OWN_NETWORK = "a network namespace with a veth cannot be made here (it needs Linux, unshare and ip)"


def can_make_own_network():
    return (
        bool(shutil.which("unshare")) and not subprocess.run([*IN_OWN_NETWORK, "true"], capture_output=True).returncode
    )


def tone(hz, seconds):
    return (6000 * np.sin(2 * np.pi * hz * np.arange(round(48_000 * seconds)) / 48_000)).astype(np.int16)


class Speaker(MediaStreamTrack):
    """It gives packets. aiortc would encode each frame in a thread, and on a busy machine fall far behind."""

    kind = "audio"

    def __init__(self, track_id):
        super().__init__()
        self._id, self._queued, self._sent, self._started_s = track_id, np.zeros(0, np.int16), 0, None
        self._opus = av.CodecContext.create("libopus", "w")
        self._opus.sample_rate, self._opus.layout, self._opus.format = 48_000, "mono", "s16"
        self._opus.bit_rate, self._opus.options = 32_000, {"compression_level": "0"}

    def say(self, samples):
        self._queued = np.concatenate([self._queued, samples])

    async def recv(self):
        self._started_s = self._started_s or time.monotonic()
        if (wait_s := self._started_s + self._sent / 48_000 - time.monotonic()) > 0:
            await asyncio.sleep(wait_s)
        samples, self._queued = self._queued[:_FRAME], self._queued[_FRAME:]
        frame = av.AudioFrame.from_ndarray(np.pad(samples, (0, _FRAME - len(samples)))[None], "s16", "mono")
        frame.sample_rate, frame.pts, frame.time_base = 48_000, self._sent, fractions.Fraction(1, 48_000)
        self._sent += _FRAME
        (packet,) = self._opus.encode(frame)
        packet.pts, packet.time_base = frame.pts, frame.time_base
        return packet


class StandInRoom:
    def __init__(self, socket, claims):
        self.socket, self.claims, self.name = socket, claims, claims["video"]["room"]
        self.keys, self.published, self.speakers, self.members = [], [], {}, {}
        self.caller_left = False
        self._answers, self._tasks = asyncio.Queue(), []
        configuration = RTCConfiguration(iceServers=[], bundlePolicy=RTCBundlePolicy.MAX_BUNDLE)
        self._down, self._up = RTCPeerConnection(configuration), RTCPeerConnection(configuration)
        self._data = self._down.createDataChannel("_reliable")
        self._down.createDataChannel("_lossy", ordered=False, maxRetransmits=0)
        self._up.on("track", lambda track: self._tasks.append(asyncio.create_task(self._echo(track))))
        self._up.on("datachannel", lambda channel: channel.on("message", self._read_packet))

    async def send(self, **message):
        await self.socket.send_bytes(rtc.SignalResponse(**message).SerializeToString())

    async def serve(self, script, stun_url):
        caller = models.ParticipantInfo(sid="PA_caller", identity=self.claims["sub"], state="JOINED")
        join = rtc.JoinResponse(room={"sid": "RM_1", "name": self.name}, participant=caller, subscriber_primary=True)
        join.ping_interval, join.ping_timeout = 5, 60
        join.ice_servers.extend([rtc.ICEServer(urls=[stun_url])] if stun_url else [])
        await self.send(join=join)
        self._tasks.append(asyncio.create_task(self._play(script)))
        try:
            async for message in self.socket:
                await self._answer(rtc.SignalRequest.FromString(message.data))
        finally:
            for task in self._tasks:
                task.cancel()
            await asyncio.gather(self._down.close(), self._up.close())

    async def _play(self, script):
        await self._offer()
        while self._data.readyState != "open":  # aiortc never starts a track that is added while it connects
            await asyncio.sleep(0.01)
        await script(self)

    async def _answer(self, request):
        match request.WhichOneof("message"):
            case "answer":
                await self._down.setRemoteDescription(RTCSessionDescription(request.answer.sdp, "answer"))
                self._answers.put_nowait(None)
            case "offer":
                await self._up.setRemoteDescription(RTCSessionDescription(request.offer.sdp, "offer"))
                await self._up.setLocalDescription(await self._up.createAnswer())
                await self.send(answer={"type": "answer", "sdp": self._up.localDescription.sdp, "id": request.offer.id})
            case "add_track":
                self.published.append(asked := request.add_track)
                track = models.TrackInfo(sid="TR_caller", type=asked.type, name=asked.name, source=asked.source)
                await self.send(track_published={"cid": asked.cid, "track": track})
            case "ping_req":
                await self.send(pong_resp={"last_ping_timestamp": request.ping_req.timestamp})
            case "leave":
                self.caller_left = True

    async def _offer(self):
        await self._down.setLocalDescription(await self._down.createOffer())
        await self.send(offer={"type": "offer", "sdp": self._down.localDescription.sdp})
        await self._answers.get()

    async def add(self, identity, tracks=("voice",), kind="AGENT", **attributes):
        """A participant joins, and publishes these tracks."""
        member = models.ParticipantInfo(sid=f"PA_{identity}", identity=identity, state="ACTIVE", kind=kind)
        self.members[identity] = member
        for name in tracks:
            member.tracks.add(sid=f"TR_{name}", type="AUDIO", name=name, source="MICROPHONE", mime_type="audio/opus")
            self.speakers[name] = Speaker(f"TR_{name}")
            self._down.addTransceiver(self.speakers[name], "sendonly").sender._stream_id = f"{member.sid}|TR_{name}"
        await self.update(identity, attributes=attributes)
        if tracks:
            await self._offer()

    async def update(self, identity, **changes):
        member = self.members[identity]
        member.MergeFrom(models.ParticipantInfo(**changes, version=member.version + 1))
        await self.send(update={"participants": [member]})

    async def close(self, reason):
        await self.send(leave={"reason": reason, "action": "DISCONNECT"})

    def transcribe(self, identity, text, final):
        stream = {"stream_id": f"{identity}-{text}"}
        attributes = {"lk.transcription_final": str(final).lower()}
        header = {**stream, "topic": "lk.transcription", "attributes": attributes, "text_header": {}}
        chunk = {**stream, "content": text.encode()}
        for part in ({"stream_header": header}, {"stream_chunk": chunk}, {"stream_trailer": stream}):
            self._data.send(models.DataPacket(participant_identity=identity, **part).SerializeToString())

    def _read_packet(self, data):
        if (packet := models.DataPacket.FromString(data)).HasField("sip_dtmf"):
            self.keys.append((packet.sip_dtmf.digit, packet.sip_dtmf.code))

    async def _echo(self, track):
        with suppress(MediaStreamError):
            while True:
                samples = (await track.recv()).to_ndarray()[0, ::2]
                if np.abs(samples).max() > 300 and "voice" in self.speakers:
                    self.speakers["voice"].say(samples)


async def echoing_agent(room):
    await room.add("agent")


class StandInServer:
    def __init__(self, script, stun_url):
        self.script, self.stun_url = script, stun_url
        self.rooms, self.deleted = [], []
        self.url = ""

    def _claims(self, request):
        token = request.headers.get("Authorization", "").removeprefix("Bearer ") or request.query["access_token"]
        try:
            return jwt.decode(token, SECRET, ["HS256"], issuer=KEY, leeway=5)
        except jwt.InvalidTokenError:
            raise web.HTTPUnauthorized(text=f"invalid token: {token}") from None

    async def validate(self, request):
        self._claims(request)
        return web.Response(text="success")

    async def delete_room(self, request):
        if not self._claims(request)["video"].get("roomCreate"):
            raise web.HTTPUnauthorized
        self.deleted.append((await request.json())["room"])
        return web.json_response({})

    async def join(self, request):
        claims, socket = self._claims(request), web.WebSocketResponse()
        await socket.prepare(request)
        self.rooms.append(room := StandInRoom(socket, claims))
        await room.serve(self.script, self.stun_url)
        return socket


@asynccontextmanager
async def stand_in_server(script=echoing_agent, stun_url=None):
    server, app = StandInServer(script, stun_url), web.Application()
    app.router.add_get("/rtc", server.join)
    app.router.add_get("/rtc/validate", server.validate)
    app.router.add_post("/twirp/livekit.RoomService/DeleteRoom", server.delete_room)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    server.url = f"ws://127.0.0.1:{runner.addresses[0][1]}"
    try:
        yield server
    finally:
        await runner.cleanup()
