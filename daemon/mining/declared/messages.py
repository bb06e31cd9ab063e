"""Rules about the text of commit messages and pull requests."""

import re
import shlex
from typing import Any

from daemon.mining.declared import drafts, lazy, limits
from daemon.mining.declared.areas import escape
from daemon.mining.declared.drafts import Case, Draft, Limits
from daemon.mining.declared.terms import COMMAND, FLAG, JOIN, PATH, TERM, TERMS, Lexicon

_ONE = (
    r"(?:(?:the|a|any|all|every|each|your|git) )*(?:commits?|prs?|pull requests?)"
    r"(?: (?:messages?|subjects?(?: lines?)?|descriptions?|bod(?:y|ies)|titles?|trailers?|footers?))?"
)
_TEXTS = rf"{_ONE}(?:{JOIN}(?:{_ONE}|issues|code|docs)(?: comments)?)*"
_KIND = (
    r"(?: (?:lines?|trailers?|footers?|tags?|attributions?|signatures?|headers?|text|prefix(?:es)?|sections?|markers?"
    r"|messages?))?"
)
_IN_WORDS = {
    r"emojis?": ("emoji", r"[\x{1F300}-\x{1FAFF}\x{2600}-\x{27BF}]", "🎉"),
    r"(?:yourself as (?:a )?)?co-?authors?(?:ship)?": ("Co-Authored-By", r"(?i:co-authored-by)", "Co-Authored-By: A"),
    r"(?:ai|claude(?: code)?)(?: or \w+)? (?:attribution|signatures?|co-?author\w*)": (
        "AI attribution",
        r"(?i:co-authored-by:.*(?:claude|codex|cursor|copilot)|generated (?:with|by) \W?(?:claude|codex|cursor|ai\b))",
        "Generated with Claude Code",
    ),
    r"claude(?: code)?|anthropic|ai": (
        "Claude",
        r"(?:^|[^./\w])(?:Claude|Anthropic)(?:[^.\w]|\.?$)",
        "Written by Claude",
    ),
}
_THING = (
    rf"(?:an? |any |the )?(?:(?:\w+ ){{0,2}}(?:ticket|issue|id|key|number|reference),? (?:like|such as) )?"
    rf"(?:{TERM}|{'|'.join(_IN_WORDS)}){_KIND}(?: like {TERMS})?"
)
_THINGS = rf"{_THING}(?:{JOIN}{_THING})*"
_PUT = r"(?:add|include|put|use|mention|append|write|insert|reference|have|contain|leave|say)"
_BANS = [
    lazy.compile(rf"never (?P<start>start|prefix|begin) (?P<where>{_TEXTS}) with (?P<what>{_THINGS})"),
    lazy.compile(
        rf"(?:write|use|keep) (?:[a-z]+,? ){{0,2}}(?P<where>{_TEXTS}) (?:without|free of) (?P<what>{_THINGS})"
    ),
    lazy.compile(rf"never (?:{_PUT} )?(?P<what>{_THINGS}) (?:in|to|into|on|from) (?P<where>{_TEXTS})"),
    lazy.compile(rf"(?P<where>{_TEXTS}) (?:must|should|may) (?:not|never) {_PUT} (?P<what>{_THINGS})"),
]
_ALONE = lazy.compile(rf"never (?:{_PUT} )?(?P<what>{_THINGS})")
_DEMANDS = [
    lazy.compile(rf"(?:always )?{_PUT} (?P<what>{_THING}) (?:in|to|on|at the end of) (?P<where>{_TEXTS})"),
    lazy.compile(
        rf"(?P<where>{_TEXTS}) (?:(?:must|should) (?:always )?(?:{_PUT}|carry|(?P<start>start|begin) with"
        rf"|end with)|needs?) (?P<what>{_THINGS})"
    ),
    lazy.compile(rf"(?:always )?(?:(?P<start>start|prefix|begin)|end) (?P<where>{_TEXTS}) with (?P<what>{_THINGS})"),
]
_CONVENTIONAL = lazy.compile(
    rf"(?:{_TEXTS} (?:(?:must|should) )?|always |we )?(?:use|follow|write|be|adhere to|conform to)s? "
    rf"(?:{_TEXTS} (?:in|using|as|following) )?(?:the )?conventional[ -]commits?\b"
)
_LENGTH = lazy.compile(
    r"(?:keep |limit )?(?:the )?(?:commit (?:message )?(?:subjects?|titles?|summar(?:y|ies))(?: lines?)?"
    r"|subject lines?)"
    r" (?:(?:must|should) (?:be|stay) )?(?:under|to|below|at most|within|no longer than|max) (\d{2,3}) char\w*"
)
_SAMPLES = {"git commit": "git commit -m", "gh pr create": "gh pr create --body", "gh pr edit": "gh pr edit --body"}


def read(clause: str, about_commits: bool, given: Limits, lexicon: Lexicon) -> list[Draft] | None:
    """None if it is not about such text."""
    if _CONVENTIONAL.match(clause) or (about_commits and re.fullmatch(r"conventional commits?(?: format)?", clause)):
        rx = r"\A\s*(?:[a-z]+(?:\([^)\n]*\))?!?: |Merge |Revert |fixup!|squash!)"
        said = "Write Conventional Commits", "wrote a commit message that is not a Conventional Commit"
        return [
            _draft(*said, "conventional commit", ["git commit"], {"body_not_rx": rx}, "Fix it", "fix(cart): add up")
        ]
    if length := _LENGTH.match(clause):
        said = f"Keep commit subjects within {length[1]} characters", "wrote a commit subject that is too long"
        too_long = {"body_rx": rf"\A[^\n]{{{int(length[1]) + 1}}}"}
        return [_draft(*said, "commit subject", ["git commit"], too_long, "x" * (int(length[1]) + 1), "Fix it")]
    wordings = (*_BANS, *_DEMANDS) if re.search(r"commit|\bprs?\b|pull request", clause) else ()
    wording, found = next(((rx, found) for rx in wordings if (found := rx.match(clause))), (None, None))
    if not found and (found := _ALONE.match(clause)):
        named = " ".join([found[0], *(term.text.lower() for term in lexicon.terms(found[0]))])
        found = (
            found
            if re.search(r"co-?author|generated (?:with|by)|attribution", named) or (about_commits and "emoji" in named)
            else None
        )
    if not found or any(
        term.kind in (PATH, FLAG) or (term.kind == COMMAND and "git" in term.text)
        for term in lexicon.terms(found["what"])
    ):
        return None
    where = found.groupdict().get("where") or "commit"
    if (
        not re.search("message|subject|description|bod|title", where)
        and any(re.search(r"\w[.(]", term.text) for term in lexicon.terms(found["what"]))
        and "generated" not in lexicon.terms(found["what"])[0].text.lower()
    ):
        return None  # "no `console.log` in commits" is about code
    limits.read(clause[found.end() :], given, lexicon).only()
    commands = ["git commit"] * ("commit" in where) + ["gh pr create", "gh pr edit"] * bool(
        re.search(r"\bpr|pull", where)
    )
    place = drafts.listed({"git": "commit messages", "gh ": "pull requests"}[command[:3]] for command in commands)
    names, rxs, samples = zip(*_things(found["what"], lexicon), strict=True)
    shown, rx = drafts.listed(names), "|".join(rxs)
    rx = rf"\A\s*(?:{rx})" if found.groupdict().get("start") else rx
    if wording not in _DEMANDS:
        said = f"Keep {shown} out of {place}", f"put {shown} in {place}"
        return [_draft(*said, names[0], commands, {"body_rx": rx}, f"{samples[0]} Fix it", "Fix it")]
    check: dict[str, Any] = {"body_not_rx": rx}
    if "signed-off" in shown.lower():
        check["command_not"] = ["git commit -s", "git commit --signoff"]
    said = f"Put {shown} in {place}", f"left {shown} out of {place}"
    return [_draft(*said, names[0], commands[:2], check, "Fix it", f"{samples[0]} Fix it")]


def _things(phrase: str, lexicon: Lexicon) -> list[tuple[str, str, str]]:
    """The name, pattern and a sample of each."""
    things = []
    for term in lexicon.terms(phrase):
        parts = re.split(r"(<[^<>]*>|\d+|X{3,}|N{3,}|\.\.\.)", term.text)  # a sample number stands for any
        rx = "".join(
            (r"\d+" if part[0] not in "<." else ".+") if at % 2 else escape(part) for at, part in enumerate(parts)
        )
        rx = r"\b" * bool(re.match(r"\w", rx, re.ASCII)) + rx + r"\b" * bool(re.search(r"[A-Za-z]$", rx))
        things.append((f"`{term.text}`", f"(?i:{rx})", re.sub(r"X{3,}|N{3,}", "12", term.text)))
    for words, thing in _IN_WORDS.items():
        phrase, count = re.subn(rf"\b(?:{words})\b", "", phrase)
        things += [thing] * bool(count)
    return things


def _draft(title: str, did: str, name: str, commands: list[str], check: dict[str, Any], bad: str, good: str) -> Draft:
    fires: list[Case] = [f"{_SAMPLES[commands[0]]} {shlex.quote(bad)}"]
    silent: list[Case] = [f"{_SAMPLES[commands[0]]} {shlex.quote(good)}", f"echo {shlex.quote(bad)}"]
    body = {"matcher": {"event": "bash", "command": commands, **check}}
    return Draft(drafts.title(title), did, "wasteful", [name.strip("`")], body, fires, silent)
