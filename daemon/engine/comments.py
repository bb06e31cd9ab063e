"""Code apart from its comments."""

import posixpath

from daemon.engine import patterns

_STRINGS = r""""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'"""
_BLOCK = r"/\*(?s:.*?)(?:\*/|\z)"
# Added text is a fragment, so it can start in the middle of a block comment.
_SLASHES = rf"`[^`]*`|{_STRINGS}|\w://|(//.*|{_BLOCK}|^[ \t]*\*(?:[ /].*)?$)"
_HASH = rf"""{_STRINGS}|((?:^|[ \t])#.*)"""
_STYLES = {
    "c cc cjs cpp cs cts dart go gradle groovy h hpp java js jsonc jsx kt kts less m mjs mts php proto rs scala scss"
    " svelte swift ts tsx vue zig": _SLASHES,
    "bash cfg cmake conf dockerfile ex exs jl makefile mk nix pl ps1 r rake rb sh tf toml yaml yml zsh": _HASH,
    "py pyi": rf'''(^[ \t]*"""(?s:.*?)"""|#.*)|"""(?s:.*?)"""|{_STRINGS}''',
    "elm hs lua sql": rf"{_STRINGS}|(--.*|{_BLOCK})",
    "css": rf"{_STRINGS}|({_BLOCK})",
    "htm html md svg xml": r"(<!--(?s:.*?)(?:-->|\z))",
}
_BY_EXTENSION = {extension: pattern for extensions, pattern in _STYLES.items() for extension in extensions.split()}


def strip(path: str, text: str) -> str:
    name = posixpath.basename(path).lower()
    pattern = _BY_EXTENSION.get(name.rpartition(".")[2]) if "." in name else _HASH
    if pattern is None:
        return text
    data, code, done = text.encode(), [], 0
    for start, end in patterns.captures(pattern, data):
        code.append(data[done:start])
        done = end
    return b"".join([*code, data[done:]]).decode()
