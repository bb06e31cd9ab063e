"""Home paths and e-mail addresses, which the store keeps but text for other readers must not hold."""

import os
import re

_NAME = r"\w[\w.@-]*+"
_SPACED = rf"{_NAME}(?:(?: {_NAME}){{1,2}}(?=[\\/]))?"
# After a word, as in src/home/page.tsx, it is one of the project's folders. After -I or an escaped newline it is not.
_FROM_THE_ROOT = r"(?:(?<![\w.)\]}*])|(?<=-[A-Za-z])|(?<=\\[nt]))"
_HOME = re.compile(
    "|".join(
        (
            rf"(?i:\b[a-z]:|/mnt/[a-z]|(?<![\w.])/[a-z])[\\/]++(?i:users)[\\/]++{_SPACED}",
            rf"{_FROM_THE_ROOT}(?:/(?:var|usr|export|mnt|data|nfs|net))?/home\d?/{_NAME}",
            rf"{_FROM_THE_ROOT}(?:/System)?(?:/Volumes/[^/\n]{{1,40}})?/Users/{_NAME}",
            r"(?<![\w.])(?:/var)?/root(?=/)",
            rf"(?<![\w~])~[a-z]{_NAME}(?=/)",
            rf"\\\\wsl[\w.$]*\\[\w.-]+\\home\\{_NAME}",
            rf"%2[Ff](?:Users|home)%2[Ff]{_NAME}",
            r"(?<![\w-])(?:[A-Z]-)?-(?:Users|home)-\w+|(?<=projects/)(?:Users|home)-\w+",  # the hosts' project folders
        )
    )
)
# Not git@host:path, name@2x.png or package@1.2.3.
EMAIL = re.compile(
    r"(?<![\w.+%-])(?!git@[\w.-]+[:/])[\w.+%\[\]-]{1,64}(?:@|%40)(?!\dx\.)(?:[\w-]{1,63}\.){1,8}[^\W\d_]{2,}\b"
)


def removed(text: str) -> str:
    return EMAIL.sub("<e-mail>", without_homes(text))


def without_homes(text: str) -> str:
    if (own := os.path.expanduser("~").rstrip("/")).count("/") > 1:
        text = re.sub(rf"{re.escape(own)}(?![\w-])", "~", text)
    return _HOME.sub("~", text)
