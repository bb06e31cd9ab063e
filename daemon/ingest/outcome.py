"""What a catch-up did."""

from dataclasses import dataclass


@dataclass
class Outcome:
    files: int = 0
    parsed: int = 0
    """Bytes."""
    mined: int = 0
    """Sources of candidates: the catalogue, instruction files, sessions."""
    replayed: int = 0
    expired: int = 0
    scrubbed: bool = True
    """False while erased text is still on disk, because another program is reading the store."""
