"""Rules at the command: a banned command or flag, and one that must carry a flag."""

import re
import shlex
from typing import Any

from daemon.engine import programs
from daemon.mining.check import Harm
from daemon.mining.declared import drafts, lazy, tools
from daemon.mining.declared.areas import escape
from daemon.mining.declared.drafts import CONDITIONAL, Case, Draft, Limits, UnfitError
from daemon.mining.declared.spelling import ANY, WRAPPERS, example, spellings, words_of
from daemon.mining.declared.terms import COMMAND, FLAG, Term

_IRREVERSIBLE = lazy.compile(
    r"push.* (?:--force|-f)(?!-)|--hard|git clean|\brm -\w*[rf]|reset\b.*(?:db|migrate)|(?:db|migrate)\b.*"
    r"(?:reset|fresh)"
    r"|destroy|drop|prune|delete|publish|down.* -v|filter-branch|(?:checkout|restore) (?:-- )?\.|flush|truncate"
)
_FILTERS_A_PIPE = r"""^e?grep(?: -[^rR\s]+)* (?:'[^']*'|"[^"]*"|\S+)$"""
_RISKY = lazy.compile(
    r"push|deploy|apply|upgrade|migrate|--no-verify|--force|--amend|rebase|merge|sudo|kill|stash|chmod|prod"
)


def harm_of(command: str) -> Harm:
    return "irreversible" if _IRREVERSIBLE.search(command) else "risky" if _RISKY.search(command) else "wasteful"


def ban(terms: list[Term], limits: Limits) -> Draft:
    limits.only("inside", "outside", "branches", "having", "lacking", "unless_asked")
    texts = _whole_commands(terms, limits)
    if not texts:
        return _ban_flags(terms, limits)
    if piped := re.fullmatch(r"([^|]+)\| *(?:sudo )?(\w+)[^|]*", texts[0]):
        return ban_pipe(piped[1].strip(), piped[2], limits)
    allowed = _allowed(texts, limits)
    matcher = _matcher(texts, allowed, limits)
    shown = drafts.listed(f"`{text}`" for text in texts)
    fires: list[Case] = [example(text) for text in texts]
    silent: list[Case] = [f"echo {shlex.quote(example(texts[0]))}", *map(example, allowed), _neighbour(texts[0])]
    body: dict[str, Any] = {"matcher": matcher, **_consent(texts, matcher, limits)}
    how = ""
    if limits.lacking:
        how = f" without {drafts.code(limits.lacking)}"
        silent += _require(texts, matcher, limits.lacking)
    if limits.branches:
        how += _on_branches(texts[0], body, limits.branches)
        fires = [{"run": example(text), "branch": limits.branches[0].replace("*", "1")} for text in texts]
        silent.append({"run": example(texts[0]), "branch": "a-topic"})
    if limits.inside or limits.outside:
        body |= _folders(limits)
        fires = [f"cd {limits.inside[0].example} && {example(texts[0])}"] if limits.inside else fires
    how += drafts.where(limits)
    return Draft(
        _title(shown, how, texts, allowed, limits),
        f"ran {shown}{how}",
        harm_of(" ".join(texts)),
        texts,
        body,
        fires,
        silent,
    )


def _title(shown: str, how: str, texts: list[str], allowed: list[str], limits: Limits) -> str:
    plain = [f"Do not run {shown}{how}", f"Do not run {texts[0]}{how}"]
    if limits.lacking:
        return drafts.title(f"Run {shown} with {drafts.code(limits.lacking)}", *plain)
    if limits.branches and texts[0] in ("git push", "git commit"):
        return drafts.title(f"Do not {drafts.listed(text[4:] for text in texts)} to {drafts.listed(limits.branches)}")
    if programs.ASSIGNMENT.match(texts[0]):
        return drafts.title(f"Do not set {shown}{how}")
    if limits.unless_asked:
        return drafts.title(f"Run {shown}{how} only when asked", *plain)
    return drafts.title(*(f"Use {other}, not {shown}{how}" for other in allowed[:1]), *plain)


def _whole_commands(terms: list[Term], limits: Limits) -> list[str]:
    """A flag on its own belongs to the command before it, or to the one that the text is about."""
    texts: list[str] = []
    for term in terms:
        if term.kind != FLAG:
            texts.append(term.text)
            continue
        named = [re.split(r" -", text)[0] for text in texts[-1:] or [topic.text for topic in limits.topic[:1]]]
        known = [tools.FLAG_OWNERS[flag.text] for flag in (term, *limits.allowed) if flag.text in tools.FLAG_OWNERS]
        texts += [f"{owner} {term.text}" for owner in next(iter(known), named)]
    if any(term.kind != FLAG for term in limits.having):
        raise UnfitError(CONDITIONAL)
    return [f"{text} {flag.text}" for text in texts for flag in limits.having] or list(dict.fromkeys(texts))


def _allowed(texts: list[str], limits: Limits) -> list[str]:
    base = re.split(r" -", texts[0])[0]
    offered = [
        f"{texts[0] if base == texts[0] else base} {term.text}" if term.kind == FLAG else term.text
        for term in limits.allowed
        if term.kind in (COMMAND, FLAG) and not re.search(r"[|&;]", term.text)
    ]
    return [text for text in dict.fromkeys(offered) if text not in texts]


def _matcher(texts: list[str], allowed: list[str], limits: Limits) -> dict[str, Any]:
    matcher: dict[str, Any] = {"event": "bash", "command": [], "command_not": []}
    patterns, exempt = [], []
    for text in texts:
        words = words_of(text)
        wrapping = [other for other in map(words_of, allowed) if _wraps(other, words)]
        if programs.ASSIGNMENT.match(text):
            patterns.append(r"(?:\w+=\S* )*" + escape(text) + r"(?:\s|$)")
        elif limits.bare and not wrapping and not any(other.startswith(f"{text} -") for other in allowed):
            patterns.append(escape(text) + r"(?: \d?>.*)?$")
        else:
            matcher["command"] += [
                s
                for s in spellings(text)
                if not any(f"{s} ".startswith(f"{a} ") and not f"{text} ".startswith(f"{a} ") for a in allowed)
            ]
        if re.fullmatch(r"[\w./-]+\.sh", text):
            patterns.append(rf"(?:(?:ba|z)?sh )?(?:\S*/)?{escape(text.removeprefix('./'))}(?:\s|$)")
        matcher["command_not"] += _only_looking(text)
        if text in ("grep", "egrep") and allowed:
            exempt.append(_FILTERS_A_PIPE)
        for other in wrapping:
            start = other[: other.index(words[0])] if words[0] in other else other[:1]
            exempt.append("^" + r"(?: \S+)*? ".join(map(escape, start[:2])) + r"(?:\s|$)")
        matcher["command_not"] += [s for other in allowed if _narrows(words_of(other), words) for s in spellings(other)]
    return matcher | {
        "command_rx": "|".join(patterns) or None,
        "command_not_rx": "|".join(dict.fromkeys(exempt)) or None,
    }


def _only_looking(text: str) -> list[str]:
    """The forms of a command that do not do what it is banned for."""
    start = re.split(r" [-<{]", text)[0]
    if programs.ASSIGNMENT.match(text):
        return []
    ends = [*tools.ONLY_LOOKING.get(start, "").split(), "--help", "--dry-run" if " " in start else "--version"]
    return [f"{start} {end}" for end in ends if end not in text]


def _wraps(other: list[str], words: list[str]) -> bool:
    """Whether the allowed command is a way to start the banned one: `uv run`, or `bin/rails` for `rails`."""
    if other[0] == words[0]:
        return False
    starts_others = other[0] in WRAPPERS and other[0] not in tools.PACKAGE_MANAGERS
    return words[0] in other or programs.basename(other[0]) == words[0] or starts_others


def _narrows(other: list[str], words: list[str]) -> bool:
    return other[0] == words[0] and set(words) - {ANY} < set(other)


def _require(texts: list[str], matcher: dict[str, Any], needed: list[Term]) -> list[Case]:
    if all(term.kind == FLAG for term in needed):
        # Any value will do where the sentence gives a sample one.
        flags = [re.sub(r" .*|=[<{].*", "", term.text) for term in needed]
        matcher["command_not"] += [s for text in texts for flag in flags for s in spellings(f"{text} {flag}")]
        if early := [flag for flag in flags if flag.startswith("--")]:  # it may stand before the subcommand
            exempt = [matcher["command_not_rx"], rf" (?:{'|'.join(map(escape, early))})(?:[ =]|$)"]
            matcher["command_not_rx"] = "|".join(filter(None, exempt))
        return [example(f"{texts[0]} {term.text}") for term in needed]
    if not all(re.fullmatch(r"[A-Z_][A-Z0-9_]*(?:=.*)?", term.text) for term in needed):
        raise UnfitError(CONDITIONAL)
    matcher["command_not_rx"] = "|".join(rf"\b{escape(term.text.partition('=')[0])}=" for term in needed)
    return [example(f"{needed[0].text}{'' if '=' in needed[0].text else '=1'} {texts[0]}")]


def _on_branches(text: str, body: dict[str, Any], branches: list[str]) -> str:
    if text.startswith("git push"):
        body["matcher"]["push_to"] = branches
        return f" to {drafts.listed(branches)}"
    body["scope_branches"] = branches
    return f" on {drafts.listed(branches)}"


def _folders(limits: Limits) -> dict[str, Any]:
    """A command is in a folder, never in a kind of file."""
    if not all("`" in area.name and area.example.endswith("/") for area in limits.inside + limits.outside):
        raise UnfitError(CONDITIONAL)
    return {
        "scope_paths": [a.example for a in limits.inside],
        "scope_exclude_paths": [a.example for a in limits.outside],
    }


def _consent(texts: list[str], matcher: dict[str, Any], limits: Limits) -> dict[str, Any]:
    if not limits.unless_asked:
        return {}
    # People ask for "a commit" or "the deploy", and leave out the program.
    names = [[word for word in words_of(text)[1:] if word != "run"] or words_of(text) for text in texts]
    spoken = [escape(re.sub(r"^\W+|\.\w+$", "", programs.basename(name[-1]))) for name in names]
    asked = "|".join(rf"\b{re.sub('[-:_]', '.', word)}" for word in spoken if len(word) > 1 and word.isascii())
    return {"unless_asked": bool(matcher["command"]), "unless_asked_rx": asked or None}


def _neighbour(text: str) -> str:
    words = words_of(text)
    if len(words) > 1 and words[0] in tools.WITH_SUBCOMMANDS:
        return f"{words[0]} help"
    return f"which {programs.basename(words[0])}"


def ban_pipe(source: str, target: str, limits: Limits) -> Draft:
    limits.only()
    shells = ["sh", "bash", "zsh"] if target in programs.SHELLS else [target]
    matcher = {"event": "bash", "command": spellings(source), "piped_to_rx": rf"(?:{'|'.join(shells)})(?:\s|$)"}
    said, line = f"`{source}` into `{target}`", f"{example(source)} | {target}"
    silent: list[Case] = [f"echo {shlex.quote(line)}", example(source)]
    harm: Harm = "risky" if target in programs.SHELLS else "misleading"
    return Draft(
        drafts.title(f"Do not pipe {said}"), f"piped {said}", harm, [line], {"matcher": matcher}, [line], silent
    )


def _ban_flags(terms: list[Term], limits: Limits) -> Draft:
    limits.only("unless_asked")
    flags = [term.text for term in terms]
    if not all(
        re.fullmatch(r"--\w+(?:-\w+)+|-\w+-[\w-]+|--(?:force|privileged|insecure|unsafe)|-D[\w.=]+", flag)
        for flag in flags
    ):
        raise UnfitError("It does not say which command the flag belongs to.")
    matcher = {
        "event": "bash",
        "unquoted_rx": rf"\s--?(?:{'|'.join(escape(flag.lstrip('-')) for flag in flags)})(?:[\s=]|$)",
        "command_not": ["echo", "printf", "grep", "rg", "git grep", "git log"],
    }
    body = {
        "matcher": matcher,
        "unless_asked_rx": "|".join(f.lstrip("-") for f in flags) if limits.unless_asked else None,
    }
    shown = drafts.code(terms)
    silent: list[Case] = [f"grep -rn -- {flags[0]} docs", "tool install"]
    return Draft(
        drafts.title(f"Do not pass {shown}"),
        f"passed {shown}",
        "risky",
        flags,
        body,
        [f"tool install {flags[0]}"],
        silent,
    )
