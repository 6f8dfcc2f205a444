"""The memory that gamefuzz shares with the sandbox and the tracer, as c/record.h lays it out."""

import struct
from ctypes import Structure, c_char, c_uint8, c_uint32, sizeof
from enum import IntEnum

DATAGRAM_ROOM = 1 << 16
MOST_FLOWS = 1 << 18
FLOW = struct.Struct("=QQHHHBB24s32s")


class Mode(IntEnum):
    UNTRACED = 0
    COPIES = 1
    RETAINT = 2


class Ending(IntEnum):
    NONE = 0
    IDLE = 1
    SIGNAL = 2
    EXIT = 3
    BUSY = 4
    BLOCKED = 5
    MEMORY = 6
    REFUSED = 7
    NOT_RUN = 8


class Header(Structure):
    """All of `struct Record` that comes before its flows."""

    _fields_ = (
        *((name, c_uint32) for name in ("port", "sender_port", "mode")),
        *((name, c_uint32) for name in ("message_size", "probe_size")),
        *((name, c_uint32) for name in ("start_ms", "hang_ms", "memory_mb")),
        *((name, c_uint32) for name in ("is_sent", "ending", "status")),
        *((name, c_uint32) for name in ("replies_size", "output_size")),
        *((name, c_uint32) for name in ("is_received", "fault", "flow_count")),
        ("note", c_char * 256),
        ("output", c_uint8 * 4096),
        *((name, c_uint8 * DATAGRAM_ROOM) for name in ("message", "probe", "replies")),
    )


FLOWS_OFFSET = sizeof(Header)
RECORD_SIZE = FLOWS_OFFSET + MOST_FLOWS * FLOW.size
