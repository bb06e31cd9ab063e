"""Files that must change together, where the person had to ask for the second: "and update the changelog"."""

import posixpath
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from msgspec import Struct

from daemon.ingest.history import SessionRow
from daemon.mining import lexicon
from daemon.mining.check import Check
from daemon.mining.miner import Clue, Scene
from daemon.mining.people import bodies, drafts, nearby, speech

_UPDATE = r"\b(?:update|bump|regenerate|add|sync|aktualisiere|actualiza|mets . jour)\b|更新"
_BESIDES = r"\b(?:commit\w*|push|also|too|as well|auch|aussi|tambi.n)\b|提交|コミット|也|も"
_MISSED = (
    r"\b(?:forg[eo]t|missing|missed|did ?n['’]?t (?:update|add)|did not (?:update|add)|did you (?:update|add)"
    r"|where(?: is|['’]s)|needs an?|vergessen|oubli\w+|olvid\w+)\b|忘|漏"
)
# Asking for these is a task of its own, and most changes need none.
_NOT_PARTNERS = frozenset(
    lexicon.stems("test spec src lib app pkg cmd internal main index claude agents skill plan todo file code type util")
)
_RECORDS = (*bodies.PROSE, "", "json", "yaml", "yml", "toml", "xml", "po", "arb", "sql", "properties", "example")
_CHANGES_ON = 6
_PATHS_KEPT = 8
_MIN_SHARE = 0.03


class Noted(Struct, array_like=True):
    partner: str
    """A file, or a folder with a slash at its end."""
    changed: list[str]
    missed: bool
    """The person said that it had been left out."""
    besides: bool
    """It came on top of another request. On its own it may be a task, and only adds to the other occasions."""
    quote: str
    detail: str


def observe(scene: Scene) -> Iterator[tuple[int, Noted]]:
    for turn in speech.turns(scene):
        for sentence in () if turn.brief else speech.saying(f"{_UPDATE}|{_MISSED}", turn):
            missed = speech.says(_MISSED, sentence)
            if turn.at and (noted := _asked_for(scene, turn.at, sentence, missed)):
                yield turn.at, noted
                break


def _asked_for(scene: Scene, at: int, sentence: str, missed: bool) -> Noted | None:
    said = set(lexicon.stems(sentence)) - _NOT_PARTNERS
    for change in islice(nearby.changes(scene, nearby.answer(scene, at)), _CHANGES_ON):
        # Asking for more source code is a request. Asking for a record of the change is a reminder.
        if (missed or bodies.extension(change.path) in _RECORDS) and (partner := _named(change.path, said)):
            earlier = list(dict.fromkeys(other.path for other in nearby.changes(scene, nearby.before(scene, at))))
            code = [path for path in earlier if bodies.extension(path) not in bodies.PROSE]
            if code and not any(path.startswith(partner) for path in earlier):
                return Noted(
                    partner, code[:_PATHS_KEPT], missed, speech.says(_BESIDES, sentence), sentence, change.path
                )
            return None
    return None


def _named(path: str, said: set[str]) -> str:
    *folders, name = path.split("/")
    if (parts := lexicon.stems(name.partition(".")[0] or name)) and said.issuperset(parts):
        return path
    for depth in range(len(folders), 0, -1):
        if (parts := lexicon.stems(folders[depth - 1])) and said.issuperset(parts):
            return "/".join(folders[:depth]) + "/"
    return ""


def propose(clues: Sequence[Clue[Noted]], sessions: Mapping[int, SessionRow]) -> Iterator[Check]:
    in_repo = Counter(session.repo for session in sessions.values())
    for key, group in drafts.grouped(clues, lambda noted: noted.partner).items():
        changed = [clue.data.changed for clue in group]
        missed = drafts.sessions_of(clue for clue in group if clue.data.missed)
        reminded = drafts.sessions_of(clue for clue in group if clue.data.missed or clue.data.besides)
        usual = reminded >= max(drafts.ENOUGH, _MIN_SHARE * in_repo[group[0].session.repo])
        if (usual or missed > 1) and (endings := _role(changed) or bodies.usual_kinds(changed)):
            body = _body(group[0].data.partner, endings)
            yield from drafts.candidate("companion", key, body, group, needs=2 if missed > 1 else drafts.ENOUGH)


def _role(changed: list[list[str]]) -> list[str]:
    """A double extension that every occasion has, such as entity.ts, is a closer fit than the language."""
    each = [{".".join(posixpath.basename(path).split(".")[1:][-2:]) for path in paths} for paths in changed]
    shared = set.intersection(*each)
    return sorted(role for role in shared if "." in role and not role.startswith(("test.", "spec.", "d.")))[:1]


def _body(partner: str, endings: list[str]) -> drafts.Body:
    files = bodies.listed(endings)
    name = posixpath.basename(partner.rstrip("/"))
    change = {"edit": f"src/example.{endings[0]}", "added": "changed"}
    partnered = {"edit": partner + f"example.{endings[0]}" * partner.endswith("/"), "added": "changed"}
    commit = {"run": "git commit -am Change"}
    return {
        "title": f"Update {name} with the change",
        "statement": f"When {files} files change, update {partner} before committing, without waiting to be asked.",
        "did": f"committed changes to {files} files without updating {partner}",
        "quote_rx": rf"(?:{_UPDATE}|{_MISSED})[^.?!]{{0,20}}{drafts.literal(name.partition('.')[0] or name)}",
        "ordering": {
            "required_path_rx": f"^{drafts.literal(partner)}" + "$" * (not partner.endswith("/")),
            "gated_command_rx": bodies.COMMIT,
            "path_rx": bodies.of_kinds(endings),
            "path_not_rx": bodies.TESTS,
            "display_name": name,
        },
        "examples": {
            "fires": [[change, commit]],
            "silent": [[change, partnered, commit], [change, {"run": "echo git commit"}]],
        },
    }
