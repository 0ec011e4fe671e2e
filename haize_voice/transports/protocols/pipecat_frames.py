"""The part of Pipecat's protobuf schema that a caller needs, built without Pipecat or generated code."""

import re
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

_Field = descriptor_pb2.FieldDescriptorProto
# Pipecat names each frame after its class, a few bytes into the protobuf.
_NAMED_FRAME = re.compile(rb'[\x0a\x12\x1a\x2a].{1,20}?[A-Za-z]+Frame#\d|\x22.{3,7}\{"label"', re.DOTALL)

# Each member of the Frame's oneof: its field number, and its own fields.
_MEMBERS = {
    "text": (1, {"text": (3, _Field.TYPE_STRING)}),
    "audio": (
        2,
        {
            "audio": (3, _Field.TYPE_BYTES),
            "sample_rate": (4, _Field.TYPE_UINT32),
            "num_channels": (5, _Field.TYPE_UINT32),
        },
    ),
    "transcription": (3, {"text": (3, _Field.TYPE_STRING)}),
    "message": (4, {"data": (1, _Field.TYPE_STRING)}),
    "interruption": (5, {}),
}


def is_pipecat_frame(message: Any) -> bool:
    return isinstance(message, bytes) and _NAMED_FRAME.match(message) is not None


def _build_frame_class() -> Any:
    schema = descriptor_pb2.FileDescriptorProto(name="frames.proto", syntax="proto3")
    frame = schema.message_type.add(name="Frame")
    frame.oneof_decl.add(name="frame")
    for name, (number, fields) in _MEMBERS.items():
        member = schema.message_type.add(name=name.title())
        for field_name, (field_number, field_type) in fields.items():
            member.field.add(name=field_name, number=field_number, type=field_type)
        frame.field.add(name=name, number=number, type=_Field.TYPE_MESSAGE, type_name=member.name, oneof_index=0)
    # A pool of our own, because Pipecat may have put its schema in the default one.
    pool = descriptor_pool.DescriptorPool()
    pool.Add(schema)
    return message_factory.GetMessageClass(pool.FindMessageTypeByName("Frame"))


ProtobufFrame = _build_frame_class()
