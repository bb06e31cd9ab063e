"""Stated standards about what may be written in files."""

import posixpath
import re
from itertools import chain, islice, takewhile

from daemon.engine import patterns
from daemon.mining import lexicon
from daemon.mining.people import bodies, drafts, nearby, speech
from daemon.mining.people.drafts import Body
from daemon.mining.people.readings import DISUSE, Reading, Said
from store.steps import Say

_UNWANTED = r"\b(?:i|we) (?:don['’]?t|do not|never) (?:want|use)\b"
_UNCHANGED = (
    r"\b(?:never|don['’]?t|do not)(?: ever)? (?:edit|touch|modify|change|update)\b"
    r"|(?:n['’]t|\bnot|\bnever)(?: ever)? be (?:edited|touched|modified|changed|updated)\b"
)
_CODE = re.compile(r"`([^`\n]{2,60})`")
_FROM_TO = re.compile(r"\b([a-z]{5,30})\W{0,2} (?:to|->|→) \W?([a-z]{4,30})\b")
_CHOICES = [
    (r"\b(?:british|uk) (?:english|spelling)", r"\b(?:american|us) (?:english|spelling)"),
    (r"\b(?:use|with) tabs\b", r"\b(?:use|with) (?:\w+ )?spaces\b"),
    (r"\b(?:use|with) single quotes", r"\b(?:use|with) double quotes"),
]
_CHOICE_NAMES = [("British spelling", "US spelling"), ("tabs", "spaces"), ("single quotes", "double quotes")]
_IN_PLACE_OF = r"^\W*no\b|\binstead of\b|\brather than\b"
# A name in code, unlike the plain words of a request such as "don't use a modal".
_CONSTRUCT = re.compile(r"[A-Za-z]\w*(?:(?:\.|::)\w+)+|\w+(?=\(\)|!)|any|print(?:ln)?|unwrap|eval|var|panic|sleep")
CUES = "|".join(chain.from_iterable(_CHOICES))
_CHANGES_NEAR = 12
_CHARACTERS = {
    r"em[ -]?dash": ("em dashes", "—", "—"),
    r"emojis?\b": ("emoji", r"[\x{1F300}-\x{1FAFF}✅❌✨]", "✅"),
}
_OUTSIDE_FILES = r"\b(?:commits?|messages?|prs?|repl\w+|answers?|responses?|ui|buttons?|icons?|titles?)\b"


def banned_text(said: Said) -> Reading | None:
    """As in "Don't use `any`", after an edit that added it, or before one to a file that the words name."""
    scene, at, sentence, _ = said
    words = " ".join(speech.governed(_UNWANTED, sentence)) or speech.forbidden(sentence)
    needs = 1 if words and (said.is_general or speech.says(DISUSE, sentence)) else 2
    words = (words or " ".join(speech.governed(_IN_PLACE_OF, sentence))).removeprefix("use ").removeprefix("using ")
    quoted = _CODE.match(words)
    if not (code := quoted[1] if quoted else _construct(words)):
        return None
    for change in islice(nearby.changes(scene, nearby.before(scene, at)), _CHANGES_NEAR):
        kind = bodies.extension(change.path)
        if kind and kind not in bodies.PROSE and patterns.found(bodies.whole(code), change.added):
            body = bodies.not_in(code, f".{kind} files", bodies.of_kinds([kind]), change.path, sentence)
            # What is wrong in the product's code may be the custom in its tests, and the other way round.
            if patterns.found(bodies.TESTS, change.path):
                body["matcher"]["path_rx"] = rf"(?:{bodies.TEST_FOLDER}.*|{bodies.TEST_NAME}){bodies.of_kinds([kind])}"
            else:
                body["matcher"]["path_not_rx"] = bodies.TESTS
            line = patterns.line_with(drafts.literal(code), change.added) or ""
            return Reading(code, [], body, line.strip()[: speech.MAX_SENTENCE], needs)
    for change in islice(nearby.changes(scene, nearby.answer(scene, at)), _CHANGES_NEAR):
        if quoted and speech.is_named(name := posixpath.basename(change.path), sentence) and code not in change.added:
            body = bodies.not_in(code, name, f"^{drafts.literal(change.path)}$", change.path, sentence)
            return Reading(code, [], body, change.path, needs)
    return None


def _construct(words: str) -> str:
    first, _, rest = words.rstrip(".!").partition(" ")
    # In "any colour" it is a word like any other.
    alone = first != "any" or not rest or rest.startswith(("type", "in ", "here"))
    return found[0] if alone and (found := _CONSTRUCT.match(first)) and not first[found.end() :].strip("()!") else ""


def banned_character(said: Said) -> Reading | None:
    """As in "No em dashes", after an edit that added one."""
    words = speech.forbidden(said.sentence) or " ".join(speech.governed(_IN_PLACE_OF, said.sentence))
    for spoken, (name, pattern, sample) in _CHARACTERS.items():
        if speech.says(spoken, words) and not speech.says(_OUTSIDE_FILES, said.sentence):
            for change in islice(nearby.changes(said.scene, nearby.before(said.scene, said.at)), _CHANGES_NEAR):
                if (kind := bodies.extension(change.path)) and patterns.found(pattern, change.added):
                    body = bodies.without_character(name, pattern, sample, kind) | {"quote_rx": spoken}
                    return Reading(name, [], body, change.path, 1 if said.lasting else 2)
    return None


def frozen_file(said: Said) -> Reading | None:
    """As in "The base schema should never be changed", where a file of the session has that name."""
    scene, at, sentence, lasting = said
    if not (lasting and speech.says(_UNCHANGED, sentence)):
        return None
    clause = next((part for part in speech.CLAUSE_END.split(sentence) if speech.says(_UNCHANGED, part)), "")
    words = lexicon.stems(clause)
    if speech.says(r"\b(?:this|that) file\b", sentence):
        just_now = takewhile(lambda place: type(scene.entries[place].step) is not Say, nearby.before(scene, at))
        if len(paths := {change.path for change in nearby.changes(scene, just_now)}) == 1:
            return Reading(posixpath.basename(path := paths.pop()), [], bodies.protected(path, sentence), path)
    for path in nearby.files(scene, chain(nearby.before(scene, at), nearby.answer(scene, at))):
        name = posixpath.basename(path)
        parts = [part for part in lexicon.stems(posixpath.splitext(name)[0]) if not part.isdigit()]
        if speech.is_named(name, clause) or (len(parts) > 1 and " ".join(parts) in " ".join(words)):
            return Reading(name, [], bodies.protected(path, sentence), path)
    return None


def choice(said: Said) -> Reading | None:
    """One side of a familiar either-or, which rules out the other."""
    for sides, names in zip(_CHOICES, _CHOICE_NAMES, strict=True):
        taken = [speech.says(side, said.sentence) for side in sides]
        if sum(taken) == 1 and not speech.says(lexicon.FORBIDS, said.sentence):
            wanted, banned = names if taken[0] else names[::-1]
            body = bodies.note(f"Use {wanted}") | _misspelling(said.sentence, wanted)
            return Reading(banned, [wanted], body if said.lasting else None)
    return None


def _misspelling(sentence: str, wanted: str) -> Body:
    """As in "From colour to color" gives a word to look for. No list of others is made up."""
    for old, new in _FROM_TO.findall(sentence) if "spelling" in wanted else ():
        if old[:4] == new[:4] and old.removesuffix("e") not in new:
            return {
                "statement": f"Use {wanted} in names, messages and docs: {new}, not {old}.",
                "did": f'wrote "{old}"',
                "quote_rx": rf"spelling|\b{old}",
                "delivery": "agent_hook",
                "matcher": {"event": "edit", "content_rx": f"(?i){old.removesuffix('e')}"},
                "examples": {
                    "fires": [{"edit": "notes.md", "added": old}],
                    "silent": [{"edit": "notes.md", "added": new}, f"grep {old} notes.md"],
                },
            }
    return {}
