"""Reading a JSON Lines transcript from where we stopped: growth, rewrites, compression and damage."""

import io
import json
import os
import re
import zlib
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any, BinaryIO, ClassVar

import msgspec
import zstandard
from msgspec import Struct

from daemon.hosts.loose import well_formed
from daemon.hosts.protocol import Reading, Source
from store.events import Thread, digest, encode
from store.steps import Step

MAX_LINE = 24_000_000
BYTES_PER_READ = 16_000_000
_COUNTED_ID = re.compile(r"(?:call_|[\w.-]++:)\d{1,4}")
_RENAMED_KEPT = 50
_BUFFER = 1 << 18
_FINGERPRINT_SPAN = 1 << 16
_SALVAGE_ATTEMPTS = 200
_SALVAGE_CHARACTERS = 2 * MAX_LINE  # each open brace of a torn record is read to the tear


class Parser(Struct, omit_defaults=True):
    """A host's parser. Its fields are saved with the position, unredacted, so they hold hashes and never words."""

    decoder: ClassVar[msgspec.json.Decoder[Any]]
    record_types: ClassVar[frozenset[str]]
    """A record of one of these types that does not fit the decoder is damage. Any other is merely unfamiliar."""
    rewritten: ClassVar[bool] = False
    """The host does not just append, so any change means reading from the start."""

    name: str
    timestamp: str = ""
    approximate: bool = False
    """The timestamp is left over from an earlier turn."""
    renamed: dict[str, str] = {}
    """Our ids for the latest calls whose own are not unique."""

    def rename(self, given: str, unique: str) -> str:
        self.renamed.pop(given, None)
        self.renamed[given] = unique
        if len(self.renamed) > _RENAMED_KEPT:
            del self.renamed[next(iter(self.renamed))]
        return unique

    def ours(self, given: str) -> str:
        return self.renamed.get(given, given)

    def feed(self, record: Any) -> Sequence[Step]:
        raise NotImplementedError

    def thread(self) -> Thread | None:
        raise NotImplementedError


class _Position(Struct, array_like=True):
    offset: int
    stamp: str
    size: int
    fingerprint: int
    damaged: int
    parser: bytes


class _Typed(Struct):
    type: Any = None


def mark(*parts: object) -> str:
    """A short hash, for ids that the host does not give and for recognising a text later."""
    return f"{digest(repr(parts).encode()) % (1 << 64):x}"


def is_counted(call_id: str) -> bool:
    """Some providers number calls, as `call_0` or `Bash:0`. Unrelated sessions would then look like forks."""
    return bool(_COUNTED_ID.fullmatch(call_id))


def milliseconds(timestamp: str) -> int:
    try:
        at = int(datetime.fromisoformat(timestamp).timestamp() * 1000)
    except (ValueError, OverflowError):
        return 0
    return at if is_plausible(at) else 0


def is_plausible(at: float) -> bool:
    """From 1973 to 2286. Anything else is a placeholder, and may be past what dates can hold."""
    return 1e11 < at < 1e13


def read(source: Source, saved: bytes | None, parser_type: type[Parser]) -> Reading:
    with open(source.path, "rb", buffering=_BUFFER) as file:
        old = msgspec.msgpack.decode(saved, type=_Position) if saved else None
        if old and (old.stamp == source.stamp or (not parser_type.rewritten and _only_grew(old, source, file))):
            start, feeder = (
                old.offset,
                _Feeder(msgspec.msgpack.decode(old.parser, type=parser_type), source, old.damaged),
            )
        else:
            start, feeder = 0, _Feeder(parser_type(source.name), source, 0)
        if source.path.endswith(".zst"):
            parsed, fingerprint = _read_compressed(file, start, feeder), 0
        else:
            file.seek(start)
            feeder.take_lines(file)
            parsed, fingerprint = feeder.parsed, _fingerprint(file, start + feeder.parsed)
    position = _Position(start + parsed, source.stamp, source.size, fingerprint, feeder.damaged, encode(feeder.parser))
    thread, more = feeder.parser.thread(), parsed >= BYTES_PER_READ
    return Reading(thread, feeder.steps, encode(position), parsed, feeder.damaged, more, feeder.approximate)


def _only_grew(old: _Position, source: Source, file: BinaryIO) -> bool:
    # A change that adds nothing must be a rewrite.
    grew = source.size > old.size and not source.path.endswith(".zst")
    return grew and old.fingerprint == _fingerprint(file, old.offset)


def _fingerprint(file: BinaryIO, offset: int) -> int:
    """The file's identity, and both ends of what was read."""
    span, descriptor = min(offset, _FINGERPRINT_SPAN), file.fileno()
    ends = os.pread(descriptor, span, 0) + os.pread(descriptor, span, offset - span)
    return zlib.crc32(ends, os.fstat(descriptor).st_ino & 0xFFFFFFFF)


def _read_compressed(file: BinaryIO, start: int, feeder: "_Feeder") -> int:
    try:
        stream: Any = zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True, closefd=False)
        stream.seek(start)
        feeder.take_lines(io.BufferedReader(stream))
        # The library ends a truncated frame without a word.
        feeder.damaged += feeder.unfinished or not start + feeder.parsed
    except zstandard.ZstdError:
        feeder.damaged += 1
    return feeder.parsed


class _Feeder:
    def __init__(self, parser: Parser, source: Source, damaged: int) -> None:
        self.parser = parser
        self.steps: list[tuple[int, Step]] = []
        self.approximate: set[str] = set()
        self.damaged = damaged
        self.parsed = 0
        self.unfinished = False
        self._modified = source.modified

    def take_lines(self, file: BinaryIO) -> None:
        while self.parsed < BYTES_PER_READ and (line := file.readline(MAX_LINE)):
            size = len(line)
            if line[-1] == 10:
                if not self._take(line):
                    self._repair(line)
            elif size == MAX_LINE:
                while line and line[-1] != 10:
                    size += len(line := file.readline(_BUFFER))
                if not line:
                    return
                self.damaged += 1
            elif not self._take(line):
                self.unfinished = True  # the host is still writing it
                return
            self.parsed += size

    def _take(self, line: bytes) -> bool:
        """False if the line is not JSON as it stands."""
        parser = self.parser
        try:
            if steps := parser.feed(parser.decoder.decode(line)):
                at = milliseconds(parser.timestamp)
                self.steps += [(at or self._modified, step) for step in steps]
                if parser.approximate or not at:
                    self.approximate.update(step.id for step in steps)
        except msgspec.ValidationError:
            try:
                kind = msgspec.json.decode(line, type=_Typed).type
            except (ValueError, RecursionError):
                return False
            self.damaged += isinstance(kind, str) and kind in parser.record_types
        except (ValueError, RecursionError):
            return False
        return True

    def _repair(self, line: bytes) -> None:
        if b"{" not in line:  # blank, or not a transcript's at all
            self.damaged += bool(line.strip())
            return
        try:
            records = [json.loads(line)]  # it takes a BOM and lone surrogate escapes, which are not damage
            intact = True
        except (ValueError, RecursionError):
            records = list(_salvage(line.replace(b"\0", b"").decode(errors="replace").strip()))
            intact = False
        taken = [self._take(well_formed(record)) for record in records]
        self.damaged += not (intact and all(taken))


def _salvage(text: str) -> Iterator[object]:
    """The whole records on a torn line. An object nested in a record is followed by a comma or a bracket."""
    end = wasted = 0
    for _ in range(_SALVAGE_ATTEMPTS):
        if (start := text.find('{"', end)) < 0 or wasted > _SALVAGE_CHARACTERS:
            return
        try:
            record, end = json.JSONDecoder().raw_decode(text, start)
        except RecursionError:
            return
        except ValueError as error:
            end, wasted = start + 1, wasted + getattr(error, "pos", len(text))
            continue
        if text[end : end + 1] not in (",", "]", "}"):
            yield record
