"""Corrections about how the agent goes about its work, clustered by topic. No check fits these, so each is a note."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct

from daemon.ingest.history import SessionRow
from daemon.mining.check import Check
from daemon.mining.miner import Clue, Scene
from daemon.mining.people import drafts, speech

_NOT = r"(?:don['’]?t|do not|stop|quit|no need to|never)"
_DIDNT = r"(?:did ?n['’]?t|did not|have ?n['’]?t|forgot to)"


class Topic(NamedTuple):
    title: str
    statement: str
    did: str
    complaint: str


_TOPICS = {
    "carry-on": Topic(
        "Carry on with approved work",
        "Once told to proceed, carry on to the stated end. Ask only about steps that cannot be undone.",
        "stopped to ask about work that was already approved",
        rf"\b{_NOT} (?:ask(?:ing)? (?:me|for)|stop(?:ping)? (?:till|until|to))\b|\bwhy did you stop\b"
        r"|\bstop asking\b|不要再问|别问|不用问我|確認しないで",
    ),
    "finish-with-push": Topic(
        "Push when the work is done",
        "Work on a branch under review is not done until it is committed and pushed. Do not stop at local changes.",
        "left finished work unpushed",
        rf"\byou {_DIDNT} (?:commit (?:and|or) )?push|\b(?:did|have) you push|\bwhy {_DIDNT} you push|没有?推送",
    ),
    "answer-first": Topic(
        "A question is not a request for changes",
        "When asked a question or for a plan, answer it and change no file until you are told to.",
        "changed files when it had only been asked a question",
        r"\bi (?:was )?(?:just|only) ask(?:ed|ing)\b|\bi (?:did ?n['’]?t|did not|never) (?:ask|tell) you to "
        r"(?:change|implement|edit|fix|write)|我只是问|没让你改|聞いただけ",
    ),
    "scope": Topic(
        "Change only what the task needs",
        "Leave unrelated code and files as they are. Mention what else you noticed instead of changing it.",
        "changed things that were not part of the task",
        rf"\b(?:{_NOT}|revert|why did you)\b[^.?!]{{0,30}}\bunrelated (?:code|files?|changes?)\b"
        r"|\bi (?:did ?n['’]?t|did not|never) ask(?:ed)? for\b|无关的(?:代码|文件|改动)|関係ない(?:変更|ファイル)",
    ),
    "reuse": Topic(
        "Look for an existing helper first",
        "Before writing a helper, search for code that already does the job and use or extend that.",
        "wrote again what the project already had",
        r"\b(?:don['’]?t we already have|we already (?:have an? (?:\w+ )?(?:helper|function|method|util\w*)|built)"
        r"|(?:avoid|why (?:are|did) (?:you|we)|don['’]?t|stop) (?:code )?(?:duplicat|reinvent)\w+"
        r"|(?:re)?use the existing (?:\w+ )?(?:helper|function|method|util\w*|component))\b|重复造轮子",
    ),
    "comments": Topic(
        "No comments that repeat the code",
        "Write a comment only to say why. Leave out those that narrate the code or the change.",
        "added comments that were not wanted",
        r"\b(?:too many|unnecessary|useless|obvious|redundant|pointless) comments\b"
        rf"|\b{_NOT} (?:add|writ)\w* (?:\w+ )?comments\b|不要(?:加|写)注释|コメント(?:は)?不要",
    ),
    "verify": Topic(
        "Try it before saying that it works",
        "Run the changed code before reporting success, and say plainly what you did not check.",
        "reported success without trying it",
        r"\bdid you (?:even |actually )(?:test|try|run|check|verify)|\bdid you (?:test|verify) (?:it|this|that)\b"
        rf"|\byou {_DIDNT} (?:even )?(?:test|verify)|\byou (?:said|claimed) (?:it|that|this) (?:was fixed|work)"
        r"|你测试过|確認しました[か？]",
    ),
    "simple": Topic(
        "Prefer the simple solution",
        "Build the smallest thing that does the job. Ask before adding layers, options or abstractions.",
        "built more than the task needed",
        r"\b(?:over-?(?:engineer|complicat)\w+|(?:way|far|that['’]?s|this is) too complicated)\b"
        r"|过度设计|太复杂了|複雑すぎ",
    ),
    "compatibility": Topic(
        "No compatibility code unless asked",
        "When something is renamed or replaced, change its callers. Add no fallback or shim for the old form.",
        "kept compatibility code that was not wanted",
        r"\b(?:no need (?:for|to \w+)|(?:don['’]?t|do not) (?:need|care about|keep|add)(?: to \w+)?) (?:the |any )?"
        r"backwards?[ -]compat|不需要(?:向后)?兼容|後方互換性?は不要",
    ),
    "brevity": Topic(
        "Keep answers short",
        "Lead with the answer in a few plain sentences. Give detail when asked for it.",
        "answered at too great a length",
        r"\b(?:too (?:verbose|wordy)|wall of text|be (?:more )?(?:concise|brief)|less verbose)\b|太啰嗦|長すぎ",
    ),
}
_ANY = "|".join(topic.complaint for topic in _TOPICS.values())
_MIN_SHARE = 0.03


class Noted(Struct, array_like=True):
    topic: str
    quote: str


def observe(scene: Scene) -> Iterator[tuple[int, Noted]]:
    for turn in speech.turns(scene):
        # An opening prompt corrects nothing.
        for sentence in speech.saying(_ANY, turn) if turn.at and not turn.brief else ():
            for name, topic in _TOPICS.items():
                if speech.says(topic.complaint, sentence):
                    yield turn.at, Noted(name, sentence)


def propose(clues: Sequence[Clue[Noted]], sessions: Mapping[int, SessionRow]) -> Iterator[Check]:
    in_repo = Counter(session.repo for session in sessions.values())
    for key, group in drafts.grouped(clues, lambda noted: noted.topic).items():
        if drafts.sessions_of(group) >= _MIN_SHARE * in_repo[group[0].session.repo]:
            title, statement, did, complaint = _TOPICS[group[0].data.topic]
            body = {"title": title, "statement": statement, "did": did, "quote_rx": complaint}
            yield from drafts.candidate("topic", key, body | {"delivery": "session_context"}, group)
