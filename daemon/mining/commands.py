"""Telling what a command is for, by its first words."""

import re
from itertools import takewhile

from daemon.engine import programs

LOOKING = "cd|ls|cat|echo|printf|head|tail|grep|rg|sed|awk|wc|find|pwd|sleep|test|true|which|sort|jq|nl"
"""A pattern for the programs that only look around."""
SUBCOMMAND = re.compile(r"[a-z][a-z0-9:_-]*")


def leading_words(argv: list[str]) -> list[str]:
    """The program, and the plain words that follow its own options."""
    return [argv[0], *takewhile(SUBCOMMAND.fullmatch, argv[programs.subcommand_at(argv, 0) :])]
