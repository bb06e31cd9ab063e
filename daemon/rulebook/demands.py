"""What a rule asks for, so that another rule which forbids it can be named."""

import re

from daemon.engine import patterns
from daemon.engine.schema import Rule
from daemon.rulebook import marks

_CLAUSE_END = re.compile(r"[.;:!?,](?:\s|$)|\s(?:and|but)\s")
_CODE = re.compile(r"`([^`]+)`")
_ASKS = re.compile(r"(?i)\b(?:use|run|prefer|call|always)\s+(?:(?:use|run)\s+)?")
_TURNS = re.compile(r"(?i)\b(?:instead of|rather than|in place of|before|after|over|for|to|when|if|unless)\b")
_DENIES = re.compile(r"(?i)\b(?:never|not|no|avoid|stop|don['’]?t|without)\b")
_FILLER = frozenset(("always", "never", "do", "not", "don", "dont", "t", "must", "should", "please", "a", "an", "the"))
_MAX_WORDS = 8
_PRIVATE = 0xE000


def commands(rule: Rule) -> list[str]:
    """What its statement tells the agent to run: "Use `X`", or "use X, not Y"."""
    spans: list[str] = _CODE.findall(rule.statement)
    # One private character stands in for each span of code, whose words and punctuation are no part of the sentence.
    prose = _CODE.sub(lambda span: chr(_PRIVATE + spans.index(span[1])), rule.statement)
    found = []
    for clause in _CLAUSE_END.split(prose):
        if asked := _ASKS.search(affirmed := _DENIES.split(clause)[0]):
            wanted = _TURNS.split(affirmed[asked.end() :])[0].strip()
            quoted = [span for number, span in enumerate(spans) if chr(_PRIVATE + number) in wanted]
            found += quoted or ([wanted] if 0 < len(wanted.split()) <= _MAX_WORDS else [])
    return found


def by_checks(demanding: Rule, forbidding: Rule) -> str:
    """What the first one's check requires and the second one's forbids, if anything."""
    banned = forbidding.matcher
    if not banned or banned.event == "output":
        return ""
    if ordering := demanding.ordering:
        if (required := ordering.required_command_rx) and banned.written() <= {"event", "command", "command_rx"}:
            if required == banned.command_rx:
                return required
            return next((command for command in banned.command if _is_just(required, command)), "")
        if banned.written() == {"event", "path_rx"} and banned.path_rx == ordering.required_path_rx:
            return banned.path_rx or ""
    if (own := demanding.matcher) and own.event == banned.event:
        if own.content_not_rx and not own.content_rx and own.content_not_rx == banned.content_rx:
            return own.content_not_rx if own.path_rx == banned.path_rx or not banned.path_rx else ""
        if own.body_not_rx and not own.body_rx and own.body_not_rx == banned.body_rx:
            return own.body_not_rx
        if shared := set(own.command_not) & set(banned.command):
            return min(shared) if _is_missing_flag(min(shared), own.command) else ""
    return ""


def _is_just(pattern: str, command: str) -> bool:
    """Banning `pytest --no-cov` leaves other ways to run `pytest`; banning `pytest` does not."""
    start = f"^(?:{pattern})"
    return patterns.found(start, command) and not patterns.found(start, command.rpartition(" ")[0])


def _is_missing_flag(allowed: str, commands: tuple[str, ...]) -> bool:
    """`git commit` unless `git commit -s` demands the flag."""
    return any(allowed.startswith(f"{command} -") and " -" not in command for command in commands)


def stance(rule: Rule) -> tuple[tuple[str, ...], bool]:
    """A statement's subject, and whether it is denied: "Always squash" and "Never squash" differ only in that."""
    subject = tuple(word for word in marks.words(rule.statement) if word not in _FILLER)
    return subject, bool(_DENIES.search(rule.statement))
