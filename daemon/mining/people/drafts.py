"""From clues to a candidate: grouping by repository, wording within a rule's limits, and trying its examples."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

from pydantic import ValidationError

from daemon.engine.ruleset import RuleSet
from daemon.engine.schema import MAX_STATEMENT, MAX_TITLE, Rule
from daemon.mining.check import Check, Harm, Origin, Sighting, Weighing, id_of
from daemon.mining.miner import Clue
from daemon.mining.repairs import signatures
from daemon.rulebook import cases

Body = dict[str, Any]
Data = TypeVar("Data")

ENOUGH = 3
_LEAD_IN = re.compile(
    r"(?i)(?:(?:ok(?:ay)?|oh|no|yes|yeah|hmm*|hey|and|also|but|so|then|please|just|again|let['’]?s"
    r"|(?:can|could) (?:you|we)|remember(?: to| that)?|from now on|going forward|next time)\b[\s,:]*|[-*]\s+|\d\.\s+)*"
)


def grouped(clues: Iterable[Clue[Data]], key: Callable[[Data], str]) -> dict[str, list[Clue[Data]]]:
    """Clues with the same key in the same repository, oldest first."""
    groups: dict[str, list[Clue[Data]]] = defaultdict(list)
    for clue in clues:
        groups[f"{clue.session.repo}:{key(clue.data)}"].append(clue)
    return groups


def sessions_of(clues: Iterable[Clue[Any]]) -> int:
    return len({clue.session.key for clue in clues})


def commonest(values: Iterable[str]) -> str:
    """The earliest wins a tie. Empty if there is none."""
    return next((value for value, _ in Counter(filter(None, values)).most_common(1)), "")


literal = signatures.escape


def any_of(texts: Iterable[str]) -> str:
    return f"(?:{'|'.join(map(literal, sorted(set(texts))))})"


def as_sentence(words: str) -> str:
    """The person's words without their lead-in, as a sentence of its own."""
    lead_in = _LEAD_IN.match(words)
    words = words[lead_in.end() if lead_in else 0 :].rstrip(" .!?,:;") or words
    words = words.removesuffix(" please")
    return words[0].upper() + words[1:] + ("." if words[-1].isascii() else "")


def within(text: str, most: int) -> str:
    text = unicodedata.normalize("NFC", text)  # as a title is, which splits some Indic letters in two
    if len(text) <= most:
        return text
    start = text[: most - 1]
    return (start.rpartition(" ")[0] or start).rstrip(",;:") + "…"


def sighting(clue: Clue[Any]) -> Sighting:
    detail, quote, repair = (getattr(clue.data, name, "") for name in ("detail", "quote", "repair"))
    return Sighting(clue.session.key, clue.step, clue.at, detail, quote, repair)


def candidate(
    miner: str,
    key: str,
    body: Body,
    clues: Sequence[Clue[Any]],
    *,
    needs: int = ENOUGH,
    harm: Harm = "wasteful",
    origin: Origin = "observed",
    overruled: Iterable[Clue[Any]] = (),
) -> Iterator[Check]:
    """Nothing if too few sessions show it, or if what was drawn from them makes no rule that passes its examples."""
    if sessions_of(clues) < needs:
        return
    id = id_of(miner, key)
    worded = {
        "title": within(body["title"].rstrip(".。"), MAX_TITLE),
        "statement": within(body["statement"], MAX_STATEMENT),
    }
    source = {"source": miner, "source_ref": f"{miner}:{id}", "scope_repos": [clues[-1].session.repo]}
    try:
        rule = Rule.model_validate({**body, **worded, **source})
    except ValidationError:
        return
    if not rule.examples or all(trial.passed for trial in cases.try_examples(RuleSet({id: rule}, ()), id)):
        weighing = Weighing(harm=harm, audience="repo", shown_by="sightings", needs=needs)
        seen = tuple({clue.step: sighting(clue) for clue in clues}.values())
        yield Check(id, miner, rule, weighing, origin, seen, overruled=tuple(map(sighting, overruled)))
