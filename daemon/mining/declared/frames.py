"""What a heading, a lead-in or a label says about the lines under it."""

import re
from dataclasses import dataclass, replace

from daemon.mining.declared import areas, lazy, rewrites, sequences
from daemon.mining.declared.areas import AREAS, Area
from daemon.mining.declared.rewrites import GERUND
from daemon.mining.declared.terms import TERM
from daemon.mining.declared.tools import words

_THINGS = rf"(?:the |bare |raw )?{TERM}(?! (?:is|are|\w+s) (?!in\b))"
_THESE = r"(?:any of )?(?:the following|these|this|the below|any)(?: [a-z]+){0,2}?"
_BANNED_VERB = lazy.compile(
    rf"never(?: ([a-z,/-]+(?: (?:or |and )?[a-z,/-]+){{0,2}}?))??(?: {_THESE})?"
    r"(?: (directly|by hand|manually|ever|(?:without|unless|in) .+))?"
)
_KINDS = r"(?:files|paths|directories|folders|commands|things)"
_TURNED = lazy.compile(
    rf"(?:[\w-]+ ){{0,2}}{_KINDS}(?: [-—–]|,| that| you| to| must| should| are)* (?:not|never|do not|don't)"
    r"(?: to)? (.+)"
)
# A label, the verb that it implies, and how a line under it must start to be a ban and no remark.
_BANNING_LABELS = [
    (
        rf"(?:protected|read-only|off[- ]limits|frozen|do not touch) {_KINDS}\b.*|off[- ]limits|no-go zones?",
        ("never touch", _THINGS),
    ),
    (
        r"(?:(?:absolute|hard|strict|critical) )?(?:don'?ts|do nots|do not|don'?t|never(?: do)?)"
        r"|(?:what|things) (?:not to|to never|(?:you )?(?:must|should) (?:not|never)) do|(?:you )?must (?:not|never)",
        ("never", ""),
    ),
    (
        r"(?:(?:\w+ ){1,2}to )?avoid|bad|wrong|incorrect|anti-?patterns?(?: to avoid)?|not allowed|prohibitions"
        r"|(?:strictly )?(?:forbidden|banned|prohibited|disallowed|blocked)(?: (?:git |shell )?\w+)?"
        r"|(?:these|the following)(?: \w+)? (?:are|is) (?:strictly )?(?:forbidden|banned|prohibited|not allowed)",
        ("never", rf"{_THINGS}|(?:{GERUND}|force|direct|manual)\b"),
    ),
    (r"(?:common )?(?:mistakes|pitfalls)(?: to avoid)?", ("never", rf"(?:{GERUND})\b")),
]
_CHECKLISTS = {
    (
        r"pre-?commit (?:checklist|checks|steps|requirements|workflow)|commit checklist"
        r"|definition of done"
    ): "before commit",
    r"pre-?push (?:checklist|checks|steps|requirements)": "before push",
    r"(?:pre-)?(?:pr|pull request) checklist": "before a pr",
}
_CHECKLIST_WORDS = words("""
    always you must should run do these this the following all of check checks checklist steps command commands required
    mandatory pass passes make sure ensure that in order and locally verify to please complete quality validation
    verification three both them each every one last thing
""")
_SCOPE = areas.pattern(
    rf"(?:(?:rules|conventions|guidelines) )?(?:in|for|inside|under|when working (?:in|on)) ({AREAS})(?: code)?$"
)
_TOPIC = lazy.compile(r"(?:writing )?(\S+)(?: (?:code|style|conventions|guidelines|rules|standards|specifics|files))*")
_GENERAL = lazy.compile(
    r"(?:when|while) (?:you(?:'re| are)? )?(?:writing|generating|editing|working|making|committing|contributing|coding)"
    r"(?: (?:on|in|with|to|new|any|this|the|code|changes|repo|repository|project|codebase|files|commits|git|here))*"
)
_CONDITION = lazy.compile(
    r"(?:only )?(?:if|when|while|during|unless|until|in case|on (?!every|each))\b|for (?!all|every|any|ai"
    r"|claude|agents)"
    r"|(?:windows|macos|linux|production|staging)(?: only| users)?$|\w+ing (?:or \w+ing )?an? "
    r"|.*\b(?:optional|hotfix(?:es)?|failures|troubleshooting)\b"
    r"|(?:\S+ )?(?:(?<!strict )mode|sub-?agents?)$|(?:review|plan|research|architect|qa)\w* (?:agents?|role)$"
)
_QUOTED = lazy.compile(
    r"(?:for )?examples?(?: \w+)?$|e\.g|sample|.*\b(?:says?|said|prints?|used to|old rules?|no longer"
    r"|outdated|myths?)\b"
)
_SPEAKS_FOR_ITSELF = lazy.compile(
    r"(?:never|no|don'?t|avoid|always|prefer|only)\b|.*\b(?:instead|rather|not|must|should)\b"
)


@dataclass(frozen=True)
class Frame:
    opening: str = ""
    """What every line under it starts with, such as "before commit"."""
    ban: str = ""
    """What turns the lines right under it into bans: "never", or "never edit"."""
    opens: str = ""
    """A pattern for how such a line must start."""
    tail: str = ""
    likely: tuple[Area, ...] = ()
    """The files that a heading such as "Python" or "Testing" is about."""
    conditional: bool = False
    quoted: bool = False

    def under(self, label: str) -> "Frame":
        """The frame inside this one. A ban reaches one level down, and the rest all the way."""
        asides = re.findall(r"\(([^()]*)\)", label)
        label = re.sub(r"^\d+[.)]? | ?\([^()§]*\)", "", label).strip(" .,")
        if ban := next(filter(None, map(_ban, [label, *(f"files {aside}" for aside in asides)])), None):
            return replace(self, ban=ban[0], opens=ban[1], tail=ban[2])
        opening = _opening(label)
        is_condition = not opening and bool(_CONDITION.match(label)) and not _GENERAL.fullmatch(label)
        return Frame(
            f"{self.opening} {opening}".strip(),
            likely=_topic(label) or self.likely,
            conditional=self.conditional or is_condition,
            quoted=self.quoted or bool(_QUOTED.match(label)),
        )

    def says_more_than(self, outer: "Frame") -> bool:
        return replace(outer, ban="", opens="", tail="") != self

    def applied(self, clause: str) -> str:
        if self.ban and re.match(self.opens, clause) and not _SPEAKS_FOR_ITSELF.match(clause):
            return f"{self.ban} {clause} {self.tail}".strip()
        return clause


def _ban(label: str) -> tuple[str, str, str] | None:
    for pattern, (verb, opens) in _BANNING_LABELS:
        if re.fullmatch(pattern, label):
            return verb, opens, ""
    if re.fullmatch(
        r"(?:always )?ask (?:me )?(?:first|before)|(?:requires?|needs?) (?:\w+ )?(?:approval|confirmation)", label
    ):
        return "never", rf"{_THINGS}|(?:{GERUND})\b", "unless asked"
    said = f"never {turned[1]}" if (turned := _TURNED.fullmatch(label)) else label
    if "§" not in said and (found := _BANNED_VERB.fullmatch(rewrites.rewritten(said))):
        verb = (found[1] or "").removeprefix("do").strip()
        return f"never {verb}".strip(), _THINGS if verb else "", found[2] or ""
    return None


def _opening(label: str) -> str:
    for names, moment in _CHECKLISTS.items():
        if re.fullmatch(names, label):
            return moment
    if moments := sequences.moments(label):
        rest = re.sub("|".join(map(re.escape, moments)), "", label)
        return " ".join(moments) if _CHECKLIST_WORDS.issuperset(rest.replace(",", " ").split()) else ""
    return f"in {scope[1]}" if (scope := _SCOPE.match(label)) else ""


def _topic(label: str) -> tuple[Area, ...]:
    name = found[1] if (found := _TOPIC.fullmatch(label)) else ""
    if name in ("test", "tests", "testing"):
        return (areas.TESTS,)
    names = ("typescript", "javascript", "vue") if name in ("typescript", "javascript") else (name,)
    return tuple(
        areas.LANGUAGES[name]
        for name in names
        if name in areas.LANGUAGES and name not in ("sql", "bash", "shell", "css")
    )
