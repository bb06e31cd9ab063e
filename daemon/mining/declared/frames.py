# ruff: noqa: E501
"""What a heading, a lead-in or a label says about the lines under it."""

import re
from dataclasses import dataclass

from daemon.mining.declared import clauses, sequences
from daemon.mining.declared.areas import AREAS
from daemon.mining.declared.terms import TERM

_THESE = r"(?:any of )?(?:the following|these|this|the below|any)(?: [a-z]+){0,2}?"
_BANS = re.compile(
    rf"never(?: ((?:(?:or|and) )?[a-z,/-]+(?: (?:or |and )?[a-z,/-]+){{0,2}}?))??(?: {_THESE})?(?: (directly|by hand|manually|ever|(?:without|unless|in) .+))?"
)
_BANNED_FILES = re.compile(
    r"(?:protected|read-only|off[- ]limits|frozen|do not touch) (?:files|paths|directories|folders)\b.*|off[- ]limits"
    r"|(?:files|paths|directories)(?: \w+){0,3} (?:not|never)(?: to| be)? (?:edit|modif|touch|chang).*"
)
_BANNED_ACTS = re.compile(
    r"(?:(?:absolute|hard|strict|critical) )?(?:don'?ts|do nots|do not|don'?t|never(?: do)?|(?:what|things) (?:not to|to never) do"
    r"|(?:what|things) (?:you )?(?:must|should) (?:not|never) do|(?:you )?must (?:not|never))"
)
_BANNED_THINGS = re.compile(
    r"(?:(?:\w+ ){1,2}to )?avoid|bad|wrong|incorrect|anti-?patterns?(?: to avoid)?|not allowed|prohibitions"
    r"|(?:strictly )?(?:forbidden|banned|prohibited|disallowed|blocked)(?: (?:git |shell )?\w+)?"
    r"|(?:these|the following)(?: \w+)? (?:are|is) (?:strictly )?(?:forbidden|banned|prohibited|not allowed)"
)
_MISTAKES = re.compile(r"(?:common )?(?:mistakes|pitfalls)(?: to avoid)?")
_CHECKLISTS = {
    r"pre-?commit (?:checklist|checks|steps|requirements|workflow)|commit checklist|definition of done": "before commit",
    r"pre-?push (?:checklist|checks|steps|requirements)": "before push",
    r"(?:pre-)?(?:pr|pull request) checklist": "before a pr",
}
_SCOPE = re.compile(
    rf"(?:(?:rules|conventions|guidelines) )?(?:in|for|inside|under|when working (?:in|on)) ({AREAS})(?: code)?"
)
_GENERAL = re.compile(
    r"(?:when|while) (?:you(?:'re| are)? )?(?:writing|generating|editing|working|making|committing|contributing|coding|using git)"
    r"(?: (?:on|in|with|to|new|any|this|the|code|changes|repo|repository|project|codebase|files|commits|git|here))*|in general"
)
_CONDITION = re.compile(
    r"(?:only )?(?:if|when|while|during|unless|until|in case|on (?!every|each))\b|for (?!all|every|any|ai|claude|agents)"
    r"|(?:windows|macos|linux|ci|production|staging)(?: only| users)?$|.*\b(?:optional|hotfix(?:es)?|failures|troubleshooting)\b"
)
_QUOTED = re.compile(
    r"(?:for )?examples?(?: \w+)?$|e\.g|sample|.*\b(?:says?|said|prints?|used to|old rules?|no longer|outdated|myths?)\b"
)
_SPEAKS_FOR_ITSELF = re.compile(
    r"(?:never|no|not|don'?t|do not|avoid|always|prefer|only)\b|.*\b(?:instead|rather than|not|must|should)\b"
)


@dataclass(frozen=True)
class Frame:
    opening: str = ""
    """What every line under it starts with, such as "before commit"."""
    ban: str = ""
    """What turns the lines right under it into bans: "never", or "never edit"."""
    tail: str = ""
    opens: str = ""
    """A pattern for how such a line must start."""
    conditional: bool = False
    quoted: bool = False

    def under(self, label: str) -> "Frame":
        """The frame inside this one. A ban reaches one level down, and the rest all the way."""
        label = re.sub(r"^\d+[.)]? | ?\([^()§]*\)", "", label).strip(" .,")
        if ban := _ban(label):
            return Frame(self.opening, *ban, self.conditional, self.quoted)
        opening = _opening(label)
        conditional = not opening and bool(_CONDITION.match(label)) and not _GENERAL.fullmatch(label)
        quoted = self.quoted or bool(_QUOTED.match(label))
        return Frame(f"{self.opening} {opening}".strip(), conditional=self.conditional or conditional, quoted=quoted)

    def applied(self, clause: str) -> str:
        if self.ban and re.match(self.opens, clause) and not _SPEAKS_FOR_ITSELF.match(clause):
            return f"{self.ban} {clause} {self.tail}".strip()
        return clause


def _ban(label: str) -> tuple[str, str, str] | None:
    things = rf"(?:the |bare |raw )?{TERM}(?! (?:is|are|\w+s) (?!in\b))"
    if _BANNED_FILES.fullmatch(label):
        return "never edit", "", things
    if _BANNED_ACTS.fullmatch(label):
        return "never", "", ""
    if _BANNED_THINGS.fullmatch(label):
        return "never", "", rf"{things}|(?:{clauses.GERUND}|force|direct|manual)\b"
    if _MISTAKES.fullmatch(label):
        return "never", "", rf"(?:{clauses.GERUND})\b"
    said = clauses.plain(label)[-1] if label and "§" not in label else ""
    if found := _BANS.fullmatch(said):
        verb = (found[1] or "").removeprefix("do").strip()
        return f"never {verb}".strip(), found[2] or "", things if verb else ""
    return None


def _opening(label: str) -> str:
    for names, moment in _CHECKLISTS.items():
        if re.fullmatch(names, label):
            return moment
    if moments := [found for rx in (sequences.BEFORE, sequences.AFTER) if (found := rx.search(label))]:
        rest = sequences.AFTER.sub("", sequences.BEFORE.sub("", label))
        is_plain = re.fullmatch(
            r"(?:[ ,]|(?:always|you|must|should|run|do|these|this|the|following|all|of|checks?|checklist|steps|commands?|required|mandatory|pass|passes|make|sure|ensure|that|in|order|and|locally|verify|to|please|complete|quality|validation)\b)*",
            rest,
        )
        return " ".join(found[0] for found in moments) if is_plain else ""
    if scope := _SCOPE.fullmatch(label):
        return f"in {scope[1]}"
    return ""
