"""What a person typed in a turn, apart from what they pasted into it."""

import re

_FENCE = re.compile(r"```|~~~")
_OPENING_TAG = re.compile(r"<([a-z][\w-]{0,40})(?: [^<>]{0,200})?>$", re.IGNORECASE)
_CLOSING_TAG = re.compile(r"</([\w-]{1,41})>")
_LIST_ITEM = re.compile(r"(?:[-*]|\d{1,2}[.)]) \S")
_PLACEHOLDER = re.compile(r"\[(?:Image|Pasted text)\b[^\[\]]{0,300}\]")
_MACHINE_START = re.compile(
    r"#(?!\d)|\+(?!1\b)|@@|[>|$%{}\]<\\^\u2190-\u21ff\u2300-\u27bf›●•]|\[(?![^\]]{0,200}\]\()|-{2}|={2}|/[/*]"
    r"|\d{4}[-/]\d\d[-/]\d\d|\d\d:\d\d:\d\d|\d+ ?[|:] |\d+ {2}"
    r"|(?:ERROR|WARN(?:ING)?|INFO|DEBUG|TRACE|FAIL(?:ED)?|PASS(?:ED)?|Traceback|npm (?:ERR|WARN|error|warn))\b"
    r"|(?:\w{0,40}(?:Error|Exception|Warning)|error|warning|fatal|panic|remote|hint|Caused by)(?:\[\w+\])?: "
    r"|File \"|at \S+ \(|at \S+:\d|diff --git |E {2}|\S+\.\w+:\d+(?::\d+)?(?::|$)|\w+=\S+ \w+="
)
_MACHINE_PART = re.compile(r"[\t\x1b\u2500-\u257f]")
_QUOTED_DOCUMENT = re.compile(
    r"#{1,4} \S|\W{0,4}(?:Potential issue|Nitpick|Prompt for AI Agents|(?:High|Medium|Low) Severity)\b"
    r"|\W{0,4}(?:\d{1,2}\. )?(?:\[P[0-3]\]|(?:Critical|High|Medium|Low): )|Verify each finding against"
)


def own_words(text: str) -> str:
    """The turn without code, logs, quotations and pasted documents. Each line is an exact substring of the turn."""
    kept: list[str] = []
    closer = ""
    document = False
    closed = set(_CLOSING_TAG.findall(text))
    lines = text.strip().splitlines()
    for number, raw in enumerate(lines):
        line = raw.strip()
        if closer:
            if closer not in line:
                continue
            line = raw = line.partition(closer)[2].lstrip("`~ ")
            closer = ""
        if fence := _FENCE.search(line):
            before, _, after = line.partition(fence[0])
            if fence[0] not in after:
                line, closer = before.rstrip(), fence[0]
        elif tag := _OPENING_TAG.match(line):
            closer = f"</{tag[1]}>" if tag[1] in closed else ""
            continue
        document = document or bool(_QUOTED_DOCUMENT.match(line))
        if line and not _is_machine_line(raw, line) and (not document or _is_afterword(lines, number)):
            kept += filter(None, map(str.strip, _PLACEHOLDER.split(line)))
    return "\n".join(kept)


def _is_machine_line(raw: str, line: str) -> bool:
    if _PLACEHOLDER.match(line):
        return False
    indented = raw.startswith(("  ", "\t")) and not _LIST_ITEM.match(line)
    if indented or line.endswith(("{", "}", ");")) or "    " in line:
        return True
    return bool(_MACHINE_START.match(line) or _MACHINE_PART.search(line))


def _is_afterword(lines: list[str], number: int) -> bool:
    """People add a line of their own below a pasted document, and seldom finish it with a full stop."""
    line = lines[number].strip()
    alone = number == len(lines) - 1 and not lines[number - 1].strip()
    return alone and line[0].isalpha() and (line[0].islower() or not line.endswith("."))
