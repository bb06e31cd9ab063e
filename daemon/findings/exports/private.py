"""What must not leave this machine: secrets, home paths and e-mail addresses."""

import os
import re
from typing import Any

from daemon.hosts.loose import without_surrogates
from daemon.ingest.clean import clean_text
from daemon.rulebook.visible import INVISIBLE

_LONGEST = 100_000
_NAME = r"\w[\w.@-]*+"
_SPACED = rf"{_NAME}(?:(?: {_NAME}){{1,2}}(?=[\\/]))?"
# After a word, as in src/home/page.tsx, it is one of the project's folders. After -I or an escaped newline it is not.
_FROM_THE_ROOT = r"(?:(?<![\w.)\]}*])|(?<=-[A-Za-z])|(?<=\\[nt]))"
_HOME = re.compile(
    "|".join(
        (
            rf"(?i:\b[a-z]:|/mnt/[a-z]|(?<![\w.])/[a-z])[\\/]++(?i:users)[\\/]++{_SPACED}",
            rf"{_FROM_THE_ROOT}(?:/(?:var|usr|export|mnt|data|nfs|net))?/home\d?/{_NAME}",
            rf"{_FROM_THE_ROOT}(?:/System)?(?:/Volumes/[^/\n]{{1,40}})?/Users/{_NAME}",
            r"(?<![\w.])(?:/var)?/root(?=/)",
            rf"(?<![\w~])~[a-z]{_NAME}(?=/)",
            rf"\\\\wsl[\w.$]*\\[\w.-]+\\home\\{_NAME}",
            rf"%2[Ff](?:Users|home)%2[Ff]{_NAME}",
            r"(?<![\w-])(?:[A-Z]-)?-(?:Users|home)-\w+|(?<=projects/)(?:Users|home)-\w+",  # the hosts' project folders
        )
    )
)
# Not git@host:path, name@2x.png or package@1.2.3.
_EMAIL = re.compile(
    r"(?<![\w.+%-])(?!git@[\w.-]+[:/])[\w.+%\[\]-]{1,64}(?:@|%40)(?!\dx\.)(?:[\w-]{1,63}\.){1,8}[^\W\d_]{2,}\b"
)
_PATTERN_SYNTAX = re.compile(r"\\(\W)|\[(\W)\]|\(\?[a-z]*[:)]|[()]|\\[bQE]")


def scrubbed(text: str) -> str:
    """Also without what a reviewer could not see."""
    return _EMAIL.sub("<e-mail>", _without_homes(clean_text(_visible(text), _LONGEST)))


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
        if _without_homes(form) != form:
            return "a home path"
        if _EMAIL.search(form):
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


def _without_homes(text: str) -> str:
    if (own := os.path.expanduser("~").rstrip("/")).count("/") > 1:
        text = re.sub(rf"{re.escape(own)}(?![\w-])", "~", text)
    return _HOME.sub("~", text)
