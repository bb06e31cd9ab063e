"""Names for files, folders, skills and make targets."""

import re
from collections import Counter
from collections.abc import Mapping


def of(text: str, most: int = 48) -> str:
    """Empty if the text has no ASCII letter or digit."""
    whole = "-".join(re.findall(r"[a-z0-9]+", text.lower().replace("'", "")))
    return whole if len(whole) <= most else whole[: most + 1].rpartition("-")[0] or whole[:most]


def distinct(texts: Mapping[str, str]) -> dict[str, str]:
    """Of each text, by its id. The id is added where a slug is empty or shared, as by "C++ tests" and "C# tests"."""
    found = {id: of(text) for id, text in texts.items()}
    uses = Counter(found.values())
    return {id: slug if slug and uses[slug] == 1 else f"{slug}-{id}".lstrip("-") for id, slug in found.items()}
