"""What must not leave this machine: secrets, home paths and e-mail addresses."""

import re
from typing import Any

from daemon.hosts.loose import without_surrogates
from daemon.ingest import personal
from daemon.ingest.clean import clean_text
from daemon.rulebook.visible import INVISIBLE

_LONGEST = 100_000
_PATTERN_SYNTAX = re.compile(r"\\(\W)|\[(\W)\]|\(\?[a-z]*[:)]|[()]|\\[bQE]")


def scrubbed(text: str) -> str:
    """Also without what a reviewer could not see."""
    return personal.removed(clean_text(_visible(text), _LONGEST))


def line(text: str) -> str:
    return scrubbed(" ".join(scrubbed(text).split()))


def throughout(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: throughout(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return list(map(throughout, value))
    return scrubbed(value) if isinstance(value, str) else value


def held_by(text: str) -> str:
    """What a command or a pattern gives away, if anything. Changing it would change what it does."""
    spelled = re.sub(r"home\|Users|Users\|home", "home", _PATTERN_SYNTAX.sub(r"\1\2", text))
    for form in (text, spelled):
        if _visible(form) != form:
            return "a control character"
        if personal.without_homes(form) != form:
            return "a home path"
        if personal.EMAIL.search(form):
            return "an e-mail address"
        # A pattern may describe a secret, as `TOKEN=\S+` does, without holding one.
        if (clean := clean_text(form, _LONGEST)) != form and _hides_a_literal(form, clean):
            return "a secret"
    return ""


def _hides_a_literal(text: str, clean: str) -> bool:
    plain = re.sub(r"\\[A-Za-z]|\[[^\]]*\]|\{[\d,]+\}", " ", text)
    return any(word not in clean for word in re.findall(r"\w{3,}", plain))


def _visible(text: str) -> str:
    return INVISIBLE.sub("", re.sub(r"\x1b\[[0-9;?]*[@-~]", "", without_surrogates(text)))
