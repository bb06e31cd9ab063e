"""A session in a few KB, for a reader. A long one keeps the turns that matter, wherever they are."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from daemon.engine import place
from daemon.ingest import folders, signals
from daemon.ingest.history import SessionRow
from daemon.ingest.secrets import redact
from daemon.lessons import trouble, wording
from daemon.lessons.wording import cut
from store.sessions import Entry, Session
from store.steps import Edit, Interrupt, Prompt, Reply, Run, Say, Skill, Tool

MAX_BYTES = 2900
MAX_BYTES_IN_FULL = 40_000

_STEPS_NEAR = 60
_ERRORS_KEPT = 3


class _Line(NamedTuple):
    worth: float
    at: int
    text: str


def of(row: SessionRow, session: Session, *, in_full: bool = False) -> str:
    """`in_full` adds the agent's other steps and has more room, for a retrospective."""
    entries = [entry for entry in session.entries if entry.own]
    top, scale = folders.project_top(session.cwd, session.worktree), 3 if in_full else 1
    lines = [*_turns(session, entries, top, scale), *_troubles(entries, top, scale)]
    if in_full:
        lines += _steps(entries, top, {line.at for line in lines})
    head = f"## session_id={row.id} stamp={row.stamp} host={row.host} repo={cut(row.repo, 60)} turns={row.turns}"
    room, kept = (MAX_BYTES_IN_FULL if in_full else MAX_BYTES) - len(head.encode()), []
    for line in sorted(lines, key=lambda line: (-line.worth, -line.at)):
        if (size := len(line.text.encode()) + 1) <= room:
            room -= size
            kept.append(line)
    # Redacted again, as the store may be older than a secret's pattern.
    return redact("\n".join([head, *(line.text for line in sorted(kept, key=lambda line: line.at))]))


def _turns(session: Session, entries: list[Entry], top: str, scale: int) -> Iterator[_Line]:
    flags = {entry.key: found for entry, found in signals.turns(session.entries)}
    said = [(at, entry.step) for at, entry in enumerate(entries) if type(entry.step) is Say]
    seen: set[str] = set()
    for number, (at, turn) in enumerate(said, 1):
        flagged, words = flags[entries[at].key], signals.own_words(turn.text)
        marks = [name for name, holds in flagged._asdict().items() if holds] + ["refusal"] * (turn.via == "rejection")
        prefers, most = trouble.prefers(words), max(110, min(1800 // len(said), 600))
        weight = 100 * (number == 1) + 6 * prefers + 4 * flagged.standard + 4 * flagged.correction
        # Of equals, a few sentences say more than "yes" and cost less than a pasted review.
        worth = 0 if words in seen and not flagged.correction else weight + (30 < len(words) < 300)
        seen.add(words)
        text = cut(words, scale * max(most, 260 if marks or prefers else 160 * (number == 1)))
        if len(words) < len(turn.text) // 2:
            pasted = [line for line in turn.text.splitlines() if line.strip() not in words and "```" not in line]
            text = f"{text} [pasted: {cut(' '.join(pasted), 70 * scale)}]".lstrip()
        line = f"{number} person{''.join(f' [{mark}]' for mark in marks)}: {text}"
        if scale == 1 and prefers and (offence := likest(entries, at, top, words)):
            line = f"  {offence}\n{line}"
        elif flagged.correction and (before := _before(entries, at, top, words, scale)):
            line = f"  {before}\n{line}"
        yield _Line(worth, at, line)
    if not said and (prompt := next((entry.step for entry in entries if type(entry.step) is Prompt), None)):
        yield _Line(100, 0, f"  script: {cut(prompt.text, 200 * scale)}")
    if entries and type(last := entries[-1].step) is Reply:
        yield _Line(6, len(entries) - 1, f"  agent: {cut(last.text, 110 * scale)}")


def _before(entries: list[Entry], at: int, top: str, words: str, scale: int) -> str:
    """What a correction answers: the call that was refused or stopped, or else the agent's last words."""
    for entry in reversed(entries[max(at - 40, 0) : at]):
        if type(entry.step) is Say:
            break
        if entry.result and entry.result.status in ("rejected", "interrupted"):
            meant = _likest([entry], top, words, 1)
            return f"{entry.result.status}: {meant or cut(_call(entry, top), 80 * scale)}"
        if type(entry.step) is Reply:
            return f"agent: {cut(entry.step.text, 90)}" if scale == 1 else ""
    return ""


def likest(entries: list[Entry], at: int, top: str, words: str) -> str:
    """The command or added line before a turn that is most like its words. A check needs the real spelling."""
    found = _likest(entries[max(at - _STEPS_NEAR, 0) : at], top, words, 2)
    return found and f"before: {found}"


def _likest(entries: list[Entry], top: str, words: str, fewest: int) -> str:
    lines: list[tuple[str, str]] = []
    for step in (entry.step for entry in reversed(entries)):
        if type(step) is Run:
            lines.append(("$", step.command.partition("\n")[0][:160]))
        elif type(step) is Edit and not step.path.endswith(".md"):  # prose shares words with anything
            where = f"edit {cut(place.locate(top, step.path).path, 70)}:"
            added = (line.strip() for line in step.added.splitlines()[:200])
            lines += [(where, line[:160]) for line in added if not line.startswith(("//", "# ", "* ", "- "))]
    shared = [len(wording.gist(words) & wording.gist(line)) for _, line in lines]
    if max(shared, default=0) < fewest:
        return ""
    where, line = lines[shared.index(max(shared))]
    return f"{where} {cut(line, 100)}"


def _troubles(entries: list[Entry], top: str, scale: int) -> Iterator[_Line]:
    errors = [
        (at, trouble.error_line(entry.result.output) or "(no output)")
        for at, entry in enumerate(entries)
        if entry.result and trouble.is_error(entry) and (scale > 1 or type(entry.step) is Run)
    ]
    times, first = Counter(line for _, line in errors), {line: at for at, line in reversed(errors)}
    for rank, (line, count) in enumerate(times.most_common(_ERRORS_KEPT * scale**2)):
        call, again = cut(_call(entries[first[line]], top), 70 * scale), f" x{count}" * (count > 1)
        yield _Line(
            5 if count > 1 and not rank else 2, first[line], f"  error{again}: {call} => {cut(line, 90 * scale)}"
        )
    reverts = [at for at, entry in enumerate(entries) if trouble.is_revert(entry)]
    for at in reverts[-2 * scale :]:
        yield _Line(4, at, f"  revert: {cut(_call(entries[at], top), 80 * scale)}")


def _steps(entries: list[Entry], top: str, shown: set[int]) -> Iterator[_Line]:
    """Those just before the person speaks are the likeliest to hold the mistake."""
    distance = 0
    for at in reversed(range(len(entries))):
        step = entries[at].step
        distance = 0 if type(step) is Say else distance + 1
        if at not in shown and type(step) is Reply:
            yield _Line(4 / distance, at, f"  agent: {cut(step.text, 400)}")
        elif at not in shown and type(step) not in (Say, Prompt):
            yield _Line(1 / distance, at, f"  step: {cut(_call(entries[at], top), 160)}")


def _call(entry: Entry, top: str) -> str:
    match step := entry.step:
        case Run():
            command = step.command.replace("\\\n", " ").partition("<<")[0]  # a heredoc's text would crowd it out
            return f"$ {command.replace(top, '.') if len(top) > 1 else command}"
        case Edit():
            return f"edit {place.locate(top, step.path).path}"
        case Tool():
            return f"{step.name} {step.detail}"
        case Skill():
            return f"skill {step.name}"
    return "interrupted" if type(step) is Interrupt else ""
