"""Short directives in Spanish, Portuguese, French, German and Italian, put into the English that the grammar reads.

Words that are not known stay as they are, and so keep the directive from compiling.
"""

import re

from daemon.mining.declared import lazy
from daemon.mining.declared.terms import TERMS

_VERBS = {
    "use": r"us(?:a|e|es|ar|are)|utili[sz](?:a|e|es|ez|er|ar|zare)|(?:verwend|benutz|nutz)en?",
    "run": (
        r"ejecut(?:a|e|es|ar)|execut(?:ar|a)|ex[eé]cut(?:e|er|ez)|rod(?:e|ar)|lanc(?:e|er|ez)|esegui"
        r"(?:re)?|ausführen"
    ),
    "edit": r"edit(?:a|e|es|ar)|modifi(?:ca|car|care|ques?|e|er|ez)|alter(?:e|ar)|toques|ändern|bearbeiten",
    "commit": r"commit(?:e|es|ear|ar|er|ten)",
}
_NEVER = r"nunca|jamás|jamais|ne jamais|ne pas|não|non|no|niemals|nie|nicht"
_WORDS = [
    (r"(?<=\d) (?:o|ou|oder|ni|nem) (?=§)", " or "),
    (r"(?<=\d) (?:y|e|et|und) (?=§)", " and "),
    (
        r"\b(?:en (?:lugar|vez) de|em vez de|ao invés de|au lieu de|plutôt que|(?:an)?statt|invece di) (?=§)",
        "instead of ",
    ),
    (r", (?:não|pas|nicht|non|nunca|jamais|niemals) (?=§)", ", not "),
    (r"\b(?:siempre|sempre|toujours|immer) ", ""),
    (
        (
            r"\b(?:antes d[eo]|avant de|avant|vor|prima di) (?:(?:cada|chaque|jedem|dem|ogni|hacer|fazer|un|o) )*"
            r"(commit|push)\w*"
        ),
        r"before \1",
    ),
    *(
        (rf"\b(?:{_NEVER}) (?:{verbs}) (?=§)|\bn(?:'|e )(?:{verbs}) (?:jamais|pas) (?=§)", f"never {act} ")
        for act, verbs in _VERBS.items()
    ),
    *(
        (rf"\b(?:(?:niemals|nie) ({TERMS})|({TERMS}) (?:niemals|nie|nicht)) (?:{verbs})\b", rf"never {act} \1\2")
        for act, verbs in _VERBS.items()
    ),
    *((rf"\b(?:{verbs}) (?:niemals|nie) (?=§)", f"never {act} ") for act, verbs in _VERBS.items()),
    *((rf"\b(?:{verbs}) (?=§)", f"{act} ") for act, verbs in _VERBS.items()),
    (r" (?:a mano|manualmente|à la main|manuellement|directamente|diretamente|directement)\b", ""),
]
_FOREIGN = lazy.compile(
    r"\b(?:nunca|jam[aá]i?s|ne|n'|não|non|nie(?:mals)?|nicht|no (?:uses|usar|ejec|edit[ea]|modifi[qc]|toques)\w*"
    r"|statt|anstatt"
    r"|siempre|sempre|toujours|immer|antes|avant|lugar|vez|lieu|invece|usa|utili[sz](?:ez|a)|verwende)\b"
)


def to_english(masked: str) -> str:
    if "§" in masked and _FOREIGN.search(masked):
        for pattern, english in _WORDS:
            masked = re.sub(pattern, english, masked)
    return masked
