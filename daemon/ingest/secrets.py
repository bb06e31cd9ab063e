"""Replacing secrets with `<secret:KIND>`, and leaving code that merely names one alone."""

import re
from functools import cache

from daemon.engine import patterns
from daemon.engine.patterns import PatternSet

_VENDORS = (
    r"gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,}|gl(?:pat|dt|rt|ptt)-[\w-]{16,}",
    r"sk-(?:ant|proj|or|svcacct|admin)-[\w-]{16,}|sk-[A-Za-z0-9]{20,}|(?:gsk|hf|r8|npm)_[A-Za-z0-9]{30,}",
    r"(?:xai|pplx)-[A-Za-z0-9]{30,}|(?:AKIA|ASIA)[0-9A-Z]{16}\b|AIza[\w-]{30,}|ya29\.[\w.-]{20,}|GOCSPX-[\w-]{20,}",
    r"xox[abeprs]-[\w-]{10,}|xapp-\d-[\w-]{10,}|[sr]k_(?:live|test)_\w{16,}|whsec_\w{20,}|pypi-Ag[\w-]{30,}",
    r"SG\.[\w-]{16,}\.[\w-]{16,}|(?:do[opr]_v1|shp(?:at|ss|ca)|lin_api|sbp|sb_secret|ntn|sntry[su]|dckr_pat)_[\w-]{24,}",
    r"hv[sb]\.[\w-]{24,}|tskey-[\w-]{20,}|AGE-SECRET-KEY-1\w{40,}|dapi[0-9a-f]{32}|ATATT3[\w=-]{40,}",
    r"eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*",
    r"hooks\.slack\.com/services/[\w/]{20,}|discord(?:app)?\.com/api/webhooks/\d+/[\w-]{20,}",
)
_NAMES = r"pass(?:word|wd|phrase)|secret|token|(?:api|access|private|secret|account|signing|encryption)[_-]?key"
_STAGE = r"(?:_(?i:prod|production|staging|dev|test|live|old|new|v?\d+))?"
_NAME = rf"(?:(?i:{_NAMES}|db_pass|;pwd)|_PASS|_PWD|_PAT|SECRET_KEY_BASE|MNEMONIC|_auth){_STAGE}"
_BARE = r"""[^\s"'`\\$<>{}(),;&|=*][^\s"'`\\<>{}(),;&|]*"""
# Long and with a digit: enough to go on where the name alone is not.
_RANDOM = r"(?:[A-Za-z0-9+/]*\d[A-Za-z0-9+/]{15,}|[A-Za-z0-9+/]{15,}\d)[\w+/=%-]*"
_WITH_DIGIT = r"""[^\s"'`$<{(\[;&|]{3,}\d[^\s"'`;&|]*"""
# A file reader, grep or diff puts a number or a sign before each line.
_KEY_LINE = r"(?:\s|\\[nr])+(?:\d+[→:\t-]|-)?(?:[A-Za-z0-9+/=]{16,}|[\w-]+: [\w,.-]+)"

# In each pattern, group 1 is the secret. The first kind to claim a span names it.
_PATTERNS = {
    r"(-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?s:.*?)-----END [A-Z ]*-----)": "private-key",
    rf"(-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:{_KEY_LINE})+)": "private-key",
    rf"(?:\b|\\[nt]|_)({'|'.join(_VENDORS)})": "token",
    r"""(?i)authorization\\?["']?\]?\s?[:=,] *\\?["']?"""
    r"""(?:bearer|basic|token|digest|apikey) +([\w.~+/=:-]{4,})""": "authorization",
    r"""(?i)authorization["']?: *["']?([\w.~+/=-]{16,})|\bBearer ([\w.~+/=-]{20,})""": "authorization",
    r"""(?:^|["' ])(?:Set-)?Cookie: *([\w.-]+=[^"'\n]{12,})""": "authorization",
    r"""\w://[^\s/:@"'<]*:([^\s/"'$<{][^\s/"']*)@[\w\[]""": "password",
    r"""\w://[\w.-]+:([A-Za-z][\w+=]*/[\w+/=]*)@[\w\[]""": "password",
    rf"""\w://({_RANDOM})@\w""": "password",
    r"""\b(?:curl\b.* -u ?'[\w.@-]*:|(?:mysql\w*|mariadb)\b.* -p'|sshpass -p ?')([^'\n<]+)'""": "password",
    rf"""\b(?:(?:docker|podman) login\b[^\n;&|]* -p|redis-cli\b[^\n;&|]* -a) +["']?({_BARE})""": "password",
    r"""\b(?:PASSWORD|IDENTIFIED BY|(?i:with password)) '([^'\n$<{%][^'\n]*)'""": "password",
    r"""\b(?:curl\b.* (?:-u ?|--user[ =])["']?[\w.@-]*:|(?:mysql\w*|mariadb)\b.* -p["']?|sshpass -p ?["']?)"""
    rf"({_BARE})": "password",
    rf"""\s--[\w-]*{_NAME} +["']?([^\s"'`$<{{\[(-][^\s"'`]{{5,}})""": "credential",
    rf"""{_NAME}\\?["']?\]?[ \t]*(?::=|\?=|=>|: \w+ =|[:=])[ \t]*"""
    rf"""(?:"([^"\\\n$<{{](?:[^"\\\n]|\\.)*)"|\\?"([^"\\\n$<{{][^"\n]*?)\\?"|'([^'\n$<{{][^'\n]*)')""": "credential",
    rf"""{_NAME}=({_BARE}[(]?)""": "credential",
    rf"""{_NAME}`?(?: is| to|:| =) `({_BARE})`""": "credential",
    rf"""{_NAME}(?:[ \t]+\??=[ \t]*|: +)({_BARE})[ \t]*(?:\r?$|["']| #)""": "credential",
    # On a line of a .env file, the shell's punctuation is part of the value.
    rf"""(?:^|→|\d\t)(?:export )?[A-Z0-9_]*(?:PASSWORD|SECRET|_PASS)=({_BARE}\S*)$""": "credential",
    rf"""{_NAME}='(\$[^'\n{{(]+\d[^'\n]*)'""": "credential",
    rf"""{_NAME}>({_BARE})</""": "credential",
    rf"""(?:^ENV \w*{_NAME}|\blogin \S+ password|configure set \S*{_NAME}) +({_BARE})""": "credential",
    rf"""(?:name: \w*{_NAME}\n[ \t]*value: +["']?|define\(["']\w*{_NAME}["'], *["'])({_BARE})""": "credential",
    rf"""\bgh secret set \S+ (?:-b|--body) +["']?({_BARE})""": "credential",
    rf"""(?i:password(?: is|:)) +`?({_WITH_DIGIT})""": "credential",
    rf"""(?:[A-Z]_KEY|"auth|-key-data|[?&](?:sig|X-Amz-Signature))["']? *[:=] *["']?(?:base64:)?({_RANDOM})""": (
        "credential"
    ),
}
# Values that name a secret, or a type, and are not one.
_NOT_SECRET = re.compile(
    r"(?i:true|false|null|nil|none|undefined|str|string|bytes|bool|boolean|int|number|any|required|optional|write|read)"
    r"|.*\(|(?:process|os|self|this|env|config|settings|secrets|args|opts|options|cfg|var|import)[.\[].*"
    r"|[A-Za-z_.]*(?i:" + _NAMES + r")|[A-Z]+(?:_[A-Z]+)+|Optional\[.*",
    re.DOTALL,
)


@cache
def _all() -> PatternSet:
    return PatternSet(_PATTERNS)


def redact(text: str) -> str:
    hits = _all().matching(text)
    if not hits:
        return text
    data = text.encode()
    found = [
        (start, -end, order, _PATTERNS[pattern])
        for order, pattern in enumerate(hits)
        for start, end in patterns.captures(pattern, data)
        if _PATTERNS[pattern] != "credential" or _is_literal(data, start, end)
    ]
    kept, done = [], 0
    for start, end, _, kind in sorted(found):
        if start >= done:
            kept += [data[done:start], f"<secret:{kind}>".encode()]
        done = max(done, -end)
    return b"".join([*kept, data[done:]]).decode()


def _is_literal(data: bytes, start: int, end: int) -> bool:
    value = data[start:end].decode()
    if re.fullmatch(r"%[a-z]|\.\.\.|[;)]*[\s,].*", value, re.DOTALL):  # a format, or the code between two strings
        return False
    if data[start - 1 : start] in b"\"'":
        return not re.fullmatch(r"[A-Z]+(?:_[A-Z]+)+", value)
    # After a name in capitals, as in a shell or a .env file, even a plain word is the secret itself.
    is_variable = data[max(start - 4, 0) : start].isupper() and data[start - 1 : start] == b"="
    if is_variable:
        return not re.fullmatch(r".*\(|(?:process|os)\..*", value)
    # `POSTGRES_PASSWORD: mysecret` is YAML with a poor password, and not code that names one.
    is_setting = data[max(start - 6, 0) : start].isupper() and value.isalpha() and value.islower()
    return not _NOT_SECRET.fullmatch(value) or (is_setting and bool(re.search(_NAMES, value)))
