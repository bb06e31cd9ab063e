"""What differs between a command that failed and a later try at the same thing."""

import re
from difflib import SequenceMatcher
from itertools import pairwise

from daemon.engine import programs
from daemon.mining.repairs.failure import Change
from daemon.mining.repairs.invocation import READERS, Invocation, bare

_MAX_CHANGES = 4
_MAX_LAUNCHER = 8
_ALIKE = 0.6
# These change how much is shown or run, so that a failure drops out of sight without being repaired.
_COSMETIC = re.compile(
    r"-(?:v+|q|s|x|k|t|run|count|timeout)|--(?:verbose|quiet|silent|debug|tb|jq|no-color|reporter|grep"
    r"|ignore|exclude|deselect|lf|test-?[Nn]ame-?[Pp]attern)"
)
_COSMETIC_OR_FILTER = re.compile(f"{_COSMETIC.pattern}|--filter")
_FILTER_PACKAGES = ("pnpm", "turbo")
_NAME = re.compile(r"[A-Za-z][\w:-]*|@[\w-]+/[\w-]+|\w+=[\w=,. ]+")
_ADDRESS = re.compile(r"((?:https?://)?[\w.]+:(\d+))(/.*)?")
_PROJECT_FILE = re.compile(r"[\w./-]+\.(?:slnx?|\w\wproj)")
_UNKNOWN = re.compile(r"(?i)\b(?:no|none|not|missing|unknown|unrecognized|invalid|unable|failed)\b|n't")
_UNATTENDED = re.compile(
    r"(?i)^(?:ci|--ci|--run|-y|--yes|-d|--detach)$|watch|interactive|input|pager|editor|exit|batch"
)
_ASKS = frozenset(("--help", "-h", "help", "--version", "--dry-run"))
# Getting past a safeguard works, and so does rewriting what is checked, but neither is anything to teach.
_BYPASS = re.compile(
    r"(?i)[ /](?:sudo|doas|rm|kill|pkill|killall|chmod|chown|--admin|--yolo|--hard|--insecure)(?: |$)"
    r"| (?:-f|(?-i:-D))$|^git commit -n\b|\b(?:reset|clean|drop|prune|destroy|delete)\b"
    r"|force|no-?verify|no-gpg|gpgsign|hookspath|break.system|dangerous|unsafe|no.sandbox|no-check|skip|bypass"
    r"|\bfix\b|--write| -u$|snapshot|passwithnotests|allow-(?:dirty|empty)|-x test|ignore-platform"
    r"|husky|lefthook|reject_unauthorized|ssl_?verify|trusted-host|accept-data-loss|auto-approve"
)


def between(failed: Invocation, retry: Invocation, error: str) -> list[Change] | None:
    """None if the second is not a try at the same thing."""
    if not _ASKS.isdisjoint(retry.words) or not (aligned := _align(failed, retry)):
        return None
    launch, before, after = aligned
    if failed.route and retry.route != failed.route:
        return [Change("route", failed.route, retry.route)] if _same_resource(failed.route, retry.route) else None
    if retry.head != failed.head == retry.head.replace(" run ", " "):  # the project's task, not the tool's own
        return [Change("launch", failed.head, retry.head)]
    cosmetic = _COSMETIC if failed.program in _FILTER_PACKAGES else _COSMETIC_OR_FILTER
    if (arguments := _arguments(before, after, error, cosmetic)) is None:
        return None
    if failed.program == retry.program and failed.head != retry.head and not any(map(_is_respelled, arguments)):
        return None
    changes = [*launch, *variables(failed.variables, retry.variables), *arguments]
    return changes if len(changes) <= _MAX_CHANGES else None


def variables(before: dict[str, str], after: dict[str, str]) -> list[Change]:
    return [Change("variable", "", name, f"{name}={value}") for name, value in after.items() if name not in before]


def is_bypass(head: str, change: Change) -> bool:
    new = change.spelled or change.new
    return bool(_BYPASS.search(f"{head} {new}" if new.startswith("-") and head.startswith("git") else f" {new}"))


def is_unattended(change: Change) -> bool:
    """It keeps a command from waiting for a change or an answer."""
    return change.how in ("add", "variable") and bool(_UNATTENDED.search(change.new))


def _is_respelled(change: Change) -> bool:
    """`test:unit` may be what `test` meant. `lint` is only the next thing to do."""
    old, new = change.old, change.new
    return change.how == "word" and (old in new or new in old or SequenceMatcher(None, old, new).ratio() >= _ALIKE)


def _align(failed: Invocation, retry: Invocation) -> tuple[list[Change], list[str], list[str]] | None:
    """The change in how it is started, and the words of each from the first that they share."""
    old, new = failed.words, retry.words
    if failed.program == retry.program:
        here, there = failed.start + 1, retry.start + 1
    elif failed.program in new[:_MAX_LAUNCHER] and retry.program not in READERS:  # behind a wrapper that we do not know
        here, there = failed.start + 1, new.index(failed.program) + 1
    elif retry.program in old[:_MAX_LAUNCHER]:
        here, there = old.index(retry.program) + 1, retry.start + 1
    elif (failed.program in READERS) == (retry.program in READERS) and (shared := _shared_end(old, new)):
        here, there = len(old) - shared, len(new) - shared
    else:
        return None
    was, now = old[:here], new[:there]
    while was and now and was[-1] == now[-1]:
        was, now = was[:-1], now[:-1]
    return [Change("launch", " ".join(was), " ".join(now))] if was != now else [], old[here:], new[there:]


def _shared_end(old: list[str], new: list[str]) -> int:
    """How many arguments another program was given unchanged, as in `docker-compose up` and `docker compose up`."""
    size = len(old) - 1
    return size if 0 < size < len(new) <= size + 2 and old[1:] == new[-size:] else 0


def _arguments(before: list[str], after: list[str], error: str, cosmetic: re.Pattern[str]) -> list[Change] | None:
    added, gained = _only_in(after, before, cosmetic)
    dropped, lost = _only_in(before, after, cosmetic)
    changes = [Change("add", "", flag, spelled) for flag, spelled in added.items()]
    # A flag with a value chooses what is done, so without it this is other work, unless the error blames the flag.
    if any(flag != spelled and flag.lstrip("-") not in error for flag, spelled in dropped.items()) and not changes:
        return None
    changes += [Change("drop", flag) for flag in dropped]
    if not lost:
        if len(gained) == 1 and _PROJECT_FILE.fullmatch(gained[0]):
            return [Change("add", "", gained[0]), *changes]
        return None if gained and not changes else changes
    if len(lost) == len(gained) == 1:
        if all(map(_NAME.fullmatch, lost + gained)):
            flag = _flag_of(lost[0], before)
            change = Change("word", flag + lost[0], flag + gained[0])
            return [change, *changes] if _is_blamed(lost[0], gained[0], error) else None
        old, new = _ADDRESS.fullmatch(lost[0]), _ADDRESS.fullmatch(gained[0])
        if old and new and old[3] == new[3] and old[2] in error:
            return [Change("word", old[1], new[1]), *changes]
    # From another folder the same file has another path.
    return changes if {*map(programs.basename, lost)} == {*map(programs.basename, gained)} else None


def _flag_of(value: str, words: list[str]) -> str:
    return next((f"{flag} " for flag, word in pairwise(words) if word == value and re.match(r"--?\w", flag)), "")


def _is_blamed(old: str, new: str, error: str) -> bool:
    """The error names what was replaced, or knows no such thing while the new name is the old one in full."""
    settings = {part.rpartition("=")[2] for part in {*old.split(",")} - {*new.split(",")} if "=" in part}
    names = (name.rstrip(":/@.-") for name in re.findall(r"[\w:/@.-]+", error))
    named = old in names or any(value in error for value in settings)
    return bool(_UNKNOWN.search(error)) and (named or old in new)


def _only_in(words: list[str], others: list[str], cosmetic: re.Pattern[str]) -> tuple[dict[str, str], list[str]]:
    """Flags, each with its value, and other arguments."""
    known = {bare(word) for word in others} | {word.partition("=")[0] for word in others if word.startswith("-")}
    flags, operands = {}, []
    for previous, word in zip(["", *words], words, strict=False):
        if word.startswith(("-", "+")) and word != "-":
            if (flag := word.partition("=")[0]) not in known:
                flags[flag] = word
        elif bare(word) in known:
            continue
        elif previous in flags:
            flags[previous] += f" {word}"
        elif not cosmetic.fullmatch(previous):
            operands.append(bare(word))
    return {flag: spelled for flag, spelled in flags.items() if flag != "--" and not cosmetic.fullmatch(flag)}, operands


def _same_resource(old: str, new: str) -> bool:
    """One has all the named parts of the other, in another arrangement or with one more."""
    before, after = ({*route.split("/")} - {"N"} for route in (old, new))
    return bool(new) and (before == after or (before < after and old.split("/")[-1] == new.split("/")[-1]))
