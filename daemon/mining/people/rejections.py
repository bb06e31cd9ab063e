"""Calls that the person refused. Most refusals are about timing or design, so few say anything lasting."""

import posixpath
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from msgspec import Struct

from daemon.ingest.history import SessionRow
from daemon.mining import lexicon
from daemon.mining.check import Check
from daemon.mining.miner import Clue, Scene
from daemon.mining.people import bodies, drafts, nearby, speech
from daemon.mining.people.nearby import Call
from store.steps import Edit, Run

_DESTRUCTIVE = re.compile(r"(?:\S*[:-])?(?:delete|destroy|drop(?:db)?|prune|purge|wipe|flush(?:all|db)|unpublish)")
_DESTRUCTIVE_FLAGS = {"git reset": "--hard", "git push": "--force", "rsync": "--delete", "git worktree": "--force"}
# What people tend to keep for themselves: their own server, and whatever reaches a live system.
_THEIRS = re.compile(r"(?:.+[ :])?(?:dev|serve|server|deploy|release|publish|apply|migrate|db[ :]push)(?::\S+)?")
_KEEP_OUT = r"\b(?:check \S+(?: \S+)? in|check in|commit|stage|track|add)\b|提交|コミット"
_THIS = r"\b(?:this|that|these|those|it|them)\b|这|これ|この"
_HANDS_OFF = r"\b(?:edit|touch|modify|change)\b|修改|改|編集"
_FOR_GOOD = r"\b(?:never|ever|by hand|manually|directly)\b|永远|手动|直接"
_THIS_FILE = r"\b(?:this|that) file\b|这个文件|このファイル"
_GENERATED = r"\b(?:is|it['’]?s|are) (?:auto-?)?generated\b|\bis vendored\b"
_WORKING_FOLDER = re.compile(r"(?i)(?:.*/)?\.?(?:plans?|planning|notes|scratch|te?mp|drafts|logs|build|dist|out)")
_DATED = re.compile(r"\d{4}-?\d\d-?\d\d")
_PLAIN_PATH = re.compile(r"[\w./@+-]+")
_STEPS_TO_REASON = 3


class Noted(Struct, array_like=True):
    kind: Literal["destructive", "theirs", "staged", "edited"]
    subject: str
    """A command, a file, or a folder with a slash at its end."""
    detail: str
    quote: str = ""


def observe(scene: Scene) -> Iterator[tuple[int, Noted]]:
    for at, entry in enumerate(scene.entries):
        if entry.result and entry.result.status == "rejected":
            reason = next((turn for turn in speech.turns(scene) if 0 < turn.at - at <= _STEPS_TO_REASON), None)
            if type(entry.step) is Run:
                calls = list(nearby.calls(scene, [at], 1))
                yield from ((at, noted) for noted in _destructive(calls))
                yield from ((at, noted) for noted in _theirs(scene, at, calls))
                if reason:
                    yield from ((reason.at, noted) for noted in _staged(scene, entry.step, calls, reason))
            elif type(entry.step) is Edit and reason and (where := scene.place(entry.step.path)).inside:
                yield from ((reason.at, noted) for noted in _edited(where.path, reason))


def _destructive(calls: list[Call]) -> Iterator[Noted]:
    for call in calls:
        if (flag := _DESTRUCTIVE_FLAGS.get(call.head)) in call.flags:
            yield Noted("destructive", f"{call.head} {flag}", call.shown)
        elif _DESTRUCTIVE.fullmatch(call.head.rpartition(" ")[2]) and call.head != "git prune":
            yield Noted("destructive", call.head, call.shown)


def _theirs(scene: Scene, at: int, calls: list[Call]) -> Iterator[Noted]:
    """If the agent got to run it later on, the refusal was about timing."""
    for call in calls:
        if _THEIRS.fullmatch(call.head) and not call.head.startswith("git "):
            places = range(at + 1, len(scene.entries))
            later = nearby.calls_naming(scene, places, len(places), call.head.split()[-1:])
            if not any(other.head == call.head and other.result and other.result.ran for other in later):
                yield Noted("theirs", call.head, call.shown)


def _forbidding(verbs: str, reason: speech.Turn) -> Iterator[tuple[str, str]]:
    """Each sentence that lastingly forbids one of the verbs, and the words that it governs."""
    for sentence in speech.saying(lexicon.FORBIDS, reason):
        subject = speech.forbidden(sentence)
        if speech.says(verbs, subject) and not speech.says(speech.FOR_NOW, sentence):
            yield sentence, subject


def _staged(scene: Scene, run: Run, calls: list[Call], reason: speech.Turn) -> Iterator[Noted]:
    adds = [call for call in calls if call.head == "git add"]
    places = [scene.place(run.cwd, call.command.cwd, operand) for call in adds for operand in call.operands]
    paths = [where.path for where in places if where.inside and _PLAIN_PATH.fullmatch(where.path) and where.path != "."]
    for sentence, subject in _forbidding(_KEEP_OUT, reason):
        for path in paths:
            folder, name = posixpath.split(path)
            # "Don't commit this" of a source file is about its present state, and of a plan about all plans.
            working = bool(folder and (_WORKING_FOLDER.fullmatch(folder) or _DATED.match(name)))
            pointed_at = working and speech.says(_THIS, subject) and all(other.startswith(folder) for other in paths)
            if speech.is_named(name, subject) or speech.is_named(path, subject):
                yield Noted("staged", f"{folder}/" if working else path, adds[0].shown, sentence)
            elif pointed_at or (folder and speech.is_named(folder, subject)):
                yield Noted("staged", f"{folder}/", adds[0].shown, sentence)


def _edited(path: str, reason: speech.Turn) -> Iterator[Noted]:
    name = posixpath.basename(path)
    # A bare "don't touch this file" may mean only that the bug is elsewhere.
    for_good = [sentence for sentence, _ in _forbidding(_HANDS_OFF, reason) if speech.says(_FOR_GOOD, sentence)]
    for sentence in [*for_good, *speech.saying(_GENERATED, reason)]:
        if name in sentence or speech.says(_THIS_FILE, sentence):
            yield Noted("edited", path, path, sentence)


def propose(clues: Sequence[Clue[Noted]], sessions: Mapping[int, SessionRow]) -> Iterator[Check]:
    for key, group in drafts.grouped(clues, lambda noted: f"{noted.kind}:{noted.subject}").items():
        last = group[-1].data
        if last.kind == "destructive":
            statement = f"`{last.subject}` cannot be undone. Say what would be lost, and ask before running it."
            body = bodies.ask_first(last.subject, statement)
            yield from drafts.candidate("rejection", key, body, group, needs=1, harm="irreversible")
        elif last.kind == "theirs":
            statement = f"The person runs `{last.subject}` themselves. Say when it is needed, and wait."
            yield from drafts.candidate(
                "rejection", key, bodies.ask_first(last.subject, statement), group, harm="risky"
            )
        else:
            body = _kept_out(last.subject) if last.kind == "staged" else bodies.protected(last.subject, last.quote)
            yield from drafts.candidate("rejection", key, body, group, needs=1, harm="risky", origin="asserted")


def _kept_out(path: str) -> drafts.Body:
    inside = shlex.quote(f"{path}example.md" if path.endswith("/") else path)
    name = drafts.literal(path.rstrip("/"))
    return {
        "title": f"Keep {path} out of commits",
        "statement": f"Do not stage or commit {path} unless you are asked to. It is not for the repository.",
        "did": f"staged {path}",
        "quote_rx": rf"\b(?:don.?t|not|never) (?:check \S+ in|(?:commit|stage) \S* ?{name})",
        "matcher": {"event": "bash", "command_rx": rf"git add (?:\S+ )*?(?:\S*/)?{name}(?:[/\s]|$)"},
        "unless_asked_rx": rf"\b(?:commit|stage|check in)\b.*{drafts.literal(posixpath.basename(path.rstrip('/')))}",
        "examples": {"fires": [f"git add {inside}"], "silent": ["git add src/example.c", f"cat {inside}"]},
    }
