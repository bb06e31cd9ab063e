"""A standard that no check fits. It is kept only if it tells the agent how to work, and not what the product does."""

import re

from daemon.ingest.signals import states_standard
from daemon.mining import lexicon
from daemon.mining.people import bodies, speech
from daemon.mining.people.readings import Reading, Said

FROM_NOW_ON = (
    r"\b(?:from now on|going forward|as a rule|(?:every time|whenever) you|ab jetzt|in zukunft|d.sormais"
    r"|a partir de ahora)\b|^\W*(?:\w+,? )?(?:in (?:the )?future|next time)\b|以后|今后|今後|これから|常に"
)
_ALWAYS = r"(?:always|never|immer|nie(?:mals)?|toujours|jamais|siempre|nunca)"
_HOUSE_RULE = (
    r"\bwe (?:always |never |only |don['’]?t )?(?:use|squash|rebase|write|keep|put)\b.*"
    r"\b(?:here|in this (?:repo\w*|project|codebase))\b"
    r"|\bin this (?:repo\w*|project|codebase),? we (?:always|never|use)\b"
)
LASTING = (
    rf"{FROM_NOW_ON}|{_HOUSE_RULE}|\b(?:{_ALWAYS}|ever|everywhere|by hand|i keep telling you)\b|总是|永远|必ず|絶対"
    r"|\bunless (?:i (?:\w+ )?(?:ask|tell|say)|(?:you are |you.re )?(?:asked|told))|\bwithout (?:asking|my )"
    r"|勝手に|擅自|不要自动|未经|항상|절대|всегда|никогда"
)
_WORK = (
    r"(?:use|run|ask|commit|push|test|write|add|check|create|prefer|follow|read|put|keep|make sure|edit|touch|update"
    r"|open|branch|rebase|merge|delete|reply|answer|tell|mock|hard-?code|include|install|deploy|avoid|wait|explain)\b"
)
_OPENING = r"^\W*(?:(?:ok|and|also|but|so|no|please|remember(?: to)?)\W+)*"
_ORDERS_ALWAYS = (
    rf"(?:{_OPENING}|\byou (?:should|must|need to|to) ){_ALWAYS} (?:ever )?{_WORK}"
    rf"|{_OPENING}(?:commit|branch|pr|pull request|test|comment)\w* (?:\w+ )?(?:should|must) {_ALWAYS}\b"
    rf"|\bbitte (?:\w+ )?{_ALWAYS}\b"
)
_ORDERS = (
    rf"(?:{_OPENING}|, |\b(?:on|forward|future|time|please|you to|should|must|let.?s|don.?t|do not|{_ALWAYS}) )"
    rf"(?:first |only )?{_WORK}|\b(?:bitte|merci de|por favor)\b|都|请|不要|ください|して"
)
# "Always keep the panel open" is worded like a standard, and names nothing of the craft.
_CRAFT = (
    r"\b(?:me|ask|test\w*|commit\w*|push\w*|branch\w*|prs?|pull requests?|merg\w+|rebas\w+|review\w*|lint\w*|docs?"
    r"|readme|changelog|comments?|docstrings?|dependenc\w+|packages?|librar\w+|migrations?|types?|imports?|exports?"
    r"|todos?|tickets?|worktrees?|(?:sub)?agents?|dev server|deploy\w*|production|staging|scripts?|mocks?|english"
    r"|git|npm|pnpm|yarn|bun|uv|pip|poetry|venv|python\d?|cargo|docker|sudo|cli)\b|[\x{3040}-\x{9fff}]"
)
_PURPOSE = re.compile(r" (?:so that|so we|to ensure|to make sure|in order to) ")
_POINTS = r"\b(?:do|does|doing|happen\w*|repeat\w*|like|break) (?:this|that|it)\b|\b(?:this|that|it) (?:again|never)\b"
_MARKERS = frozenset(
    lexicon.stems("always never ever not don dont stop from going forward future rule next time every whenever")
)


def read(said: Said) -> Reading | None:
    sentence = said.sentence
    if not (said.lasting and _is_order(sentence)) or speech.says(_POINTS, sentence):
        return None
    doing = " ".join(sorted(set(lexicon.stems(sentence)) - _MARKERS))
    banned, blessed = (doing, f"not {doing}") if speech.says(lexicon.FORBIDS, sentence) else (f"not {doing}", doing)
    return Reading(banned, [blessed], bodies.note(sentence))


def _is_order(sentence: str) -> bool:
    if speech.says(_HOUSE_RULE, sentence) and speech.says(r"\bin this\b", sentence):
        return True
    order = _PURPOSE.split(sentence)[0]  # in "do this so that it works going forward", only the result lasts
    onward = speech.says(FROM_NOW_ON, order) and speech.says(_ORDERS, sentence) and states_standard(sentence)
    return (onward or speech.says(f"{_ORDERS_ALWAYS}|{_HOUSE_RULE}", sentence)) and speech.says(_CRAFT, sentence)
