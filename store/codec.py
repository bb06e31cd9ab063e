"""A step's stored bytes: MessagePack, compressed when that pays."""

import threading

import msgspec
import zstandard

from store.events import digest, encode
from store.steps import Step

_WORTH_COMPRESSING = 1000
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"  # no MessagePack array starts like this

_decode = msgspec.msgpack.Decoder(Step).decode


class _Zstd(threading.local):
    def __init__(self) -> None:
        self.compress = zstandard.ZstdCompressor(level=1).compress
        self.decompress = zstandard.ZstdDecompressor().decompress


_zstd = _Zstd()


def encode_step(step: Step) -> tuple[int, bytes]:
    """Its event's key and body. The key does not depend on the compressor's version."""
    plain = encode(step)
    return digest(plain), _zstd.compress(plain) if len(plain) > _WORTH_COMPRESSING else plain


def decode_step(body: bytes) -> Step:
    step: Step = _decode(_zstd.decompress(body) if body.startswith(_ZSTD_MAGIC) else body)
    return step
