"""Seals an archive with a hash of all its other bytes, kept in its own comment.

Checksums of the files leave out headers and padding. With the seal, no byte is left out, and
`tar` and `unzip` still read the archive.
"""

import hashlib
import os
from typing import BinaryIO

_PREFIX = b"gamefuzz sha256 "
BLANK = _PREFIX + b"0" * 64

# A gzip header with a comment, no time and no name. The comment ends with a zero byte.
GZIP_HEADER = b"\x1f\x8b\x08\x10\x00\x00\x00\x00\x00\xff"


def _position(file: BinaryIO) -> int:
    """A gzip comment follows the header, and a zip comment ends the file."""
    file.seek(0)
    if file.read(2) == GZIP_HEADER[:2]:
        return len(GZIP_HEADER)
    return max(file.seek(0, os.SEEK_END) - len(BLANK), 0)


def _seal_of(file: BinaryIO) -> bytes:
    position = _position(file)
    digest = hashlib.sha256()
    file.seek(0)
    for start in range(0, position, 2**20):
        digest.update(file.read(min(2**20, position - start)))
    file.seek(position + len(BLANK))
    while chunk := file.read(2**20):
        digest.update(chunk)
    return _PREFIX + digest.hexdigest().encode()


def write_seal(file: BinaryIO) -> None:
    """Fills in the blank seal of a finished archive."""
    seal = _seal_of(file)
    file.seek(_position(file))
    file.write(seal)


def seal_is_intact(file: BinaryIO) -> bool:
    seal = _seal_of(file)
    file.seek(_position(file))
    return file.read(len(seal)) == seal
