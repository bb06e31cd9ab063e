"""The words that carry a text's meaning. Light, since lessons compare texts without loading any miner."""

import re
from functools import lru_cache

SENTENCE_END = re.compile(r"(?<=[.!?])\s+")
_WORD = re.compile(r"[a-z0-9]+(?![^\W_\u3040-\u9fff])|[^\W_\u3040-\u9fff]+|[\u3040-\u9fff]+")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_ENDING = re.compile(r"(?<=\w{3})(?:ations?|ings?|ed|es|e|(?<!s)s)$")

FORBIDS = (
    r"\b(?:don['’]?t|do not|never|stop|no more|quit|(?:should|must)(?:n['’]?t| not| never)|(?:we|let['’]?s) not"
    r"|nie(?:mals)?|nicht|kein\w*|jamais|nunca)\b|不要|别|禁止|ないで|しない|지 ?마|никогда|(?:^| )не "
)
FILLER = frozenset(
    "a an the this that these those it its i we you me my our your us they them is are was were be been am do does did"  # noqa: SIM905
    " to of in on at for with from by as and or but so then also too well just please pls can could would will should"
    " let lets s t d ll re ve m ok okay yes yeah yep sure now make have has had get go some any all there here up"
    " when if what which how why thanks thank hey again".split()
)


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.lower())


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    """Crude, but "pagination" and "paginate" meet."""
    return _ENDING.sub("", word).removesuffix("at") if len(word) > 6 else _ENDING.sub("", word)


def stems(text: str) -> list[str]:
    """Of the words that carry meaning, with identifiers taken apart."""
    return [stem(word) for word in words_of(_CAMEL.sub(" ", text)) if word not in FILLER]
