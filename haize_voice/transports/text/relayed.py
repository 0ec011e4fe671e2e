"""The protocols on which a platform does the hearing, with that switched off: the agent gets the caller's own words."""

from typing import Any, ClassVar

from haize_voice.transports.codec import AgentProtocol
from haize_voice.transports.protocols.conversation_relay import ConversationRelayCodec
from haize_voice.transports.protocols.retell import RetellCodec


class RelayedText(AgentProtocol[Any]):
    spoken_protocol: ClassVar[str]


class ConversationRelayText(RelayedText):
    spoken_protocol = "conversation-relay"
    options_model = ConversationRelayCodec.options_model
    schemes = ConversationRelayCodec.schemes


class RetellText(RelayedText):
    spoken_protocol = "retell"
    options_model = RetellCodec.options_model
