"""The transport for a project's settings."""

from haize_voice.model.settings import Settings
from haize_voice.runtime.logs import hide_in_log
from haize_voice.transports.network.connection import WebsocketTransport
from haize_voice.transports.network.webhook import TwimlTransport
from haize_voice.transports.protocols.twilio_call import TwimlCodec
from haize_voice.transports.registry import check_target
from haize_voice.transports.transport import Transport


def make_transport(settings: Settings) -> Transport:
    """A protocol is a transport of its own, or a codec for a websocket. Raises InputError for bad settings."""
    target = check_target(settings)
    hide_in_log(target.secrets)
    if issubclass(target.implementation, Transport):
        return target.implementation(target, settings)
    return (TwimlTransport if issubclass(target.implementation, TwimlCodec) else WebsocketTransport)(target, settings)
