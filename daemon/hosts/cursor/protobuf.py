"""Just enough of Protocol Buffers to list a message's byte fields without its schema."""

from collections.abc import Iterator

_FIXED_SIZES = {1: 8, 5: 4}


def byte_fields(data: bytes) -> Iterator[tuple[int, bytes]]:
    """(number, content) at the top level. It stops at anything malformed."""
    at = 0
    while at < len(data):
        tag, at = _varint(data, at)
        if (wire := tag & 7) == 0:
            _, at = _varint(data, at)
        elif wire == 2:
            size, start = _varint(data, at)
            if (at := start + size) <= len(data):
                yield tag >> 3, data[start:at]
        elif wire in _FIXED_SIZES:
            at += _FIXED_SIZES[wire]
        else:
            return


def _varint(data: bytes, at: int) -> tuple[int, int]:
    value = 0
    for n, byte in enumerate(data[at : at + 10]):
        value |= (byte & 0x7F) << 7 * n
        if byte < 0x80:
            return value, at + n + 1
    return 0, len(data) + 1
