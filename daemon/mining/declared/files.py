"""Rules about files: not to be edited, committed, read or deleted."""

import shlex

from daemon.mining.check import Harm
from daemon.mining.declared import areas, drafts
from daemon.mining.declared.areas import Area
from daemon.mining.declared.drafts import Case, Draft, Limits

_ACTS: dict[str, tuple[str, Harm, str, str]] = {
    "commit": ("staged", "risky", "git add", "git add"),
    "read": ("read", "risky", "(?:cat|less|more|head|tail|bat|strings)", "cat"),
    "delete": ("deleted", "irreversible", "(?:rm|git rm|rmdir|unlink)", "rm -r"),
}
_TEMPLATES = r"\.(?:example|sample|template|dist)\b"


def protect(targets: list[Area], limits: Limits) -> Draft:
    limits.only("inside", "outside", "unless_asked")
    targets = areas.within(limits.inside, targets)
    shown, paths = drafts.listed(area.name for area in targets), [areas.file_in(area) for area in targets]
    outside = [area for area in limits.outside if area not in targets]
    matcher = {"event": "edit", "path_rx": areas.either(targets), "path_not_rx": areas.either(outside)}
    names = [area.example.rstrip("/").rpartition("/")[2].replace("example", "") for area in targets]
    asked = "|".join(areas.escape(name) for name in names if name) if limits.unless_asked else ""
    silent: list[Case] = [f"ls {shlex.quote(paths[0])}", {"edit": "elsewhere/other.xyz", "added": f"See {paths[0]}"}]
    return Draft(
        drafts.title(f"Do not edit {shown}", f"Do not edit {targets[0].name}", f"Do not edit {names[0]}"),
        f"edited {shown}",
        "risky",
        names,
        {"matcher": matcher, "unless_asked_rx": asked or None},
        [{"edit": path, "added": "changed"} for path in paths],
        silent,
    )


def keep_from(act: str, targets: list[Area], limits: Limits) -> Draft:
    """A file that must not be an argument of the commands that commit, read or delete."""
    limits.only("inside", "outside", "unless_asked")
    did, harm, programs, sample = _ACTS[act]
    targets = areas.within(limits.inside, targets)
    shown, paths = drafts.listed(area.name for area in targets), [areas.file_in(area) for area in targets]
    spared = [_as_argument(area) for area in limits.outside if area not in targets]
    matcher = {
        "event": "bash",
        "command_rx": rf"{programs} (?:[^\s<>]+ )*?(?:{'|'.join(map(_as_argument, targets))})",
        "command_not_rx": "|".join([*(f" {rx}" for rx in spared), " --cached", rf"^\S+(?: add)? \S+{_TEMPLATES}$"]),
    }
    return Draft(
        drafts.title(f"Do not {act} {shown}", f"Do not {act} {targets[0].name}"),
        f"{did} {shown}",
        harm,
        [area.example.rstrip("/") for area in targets],
        {"matcher": matcher, "unless_asked_rx": areas.escape(paths[0]) if limits.unless_asked else None},
        [f"{sample} {shlex.quote(path)}" for path in paths],
        [f"echo {sample} {shlex.quote(paths[0])}", f"{sample} other.xyz"],
    )


def _as_argument(area: Area) -> str:
    """A pattern for a whole path, made to match one word of a command."""
    rx = area.rx.replace("(?i)", "").replace("[^/]", r"[^/\s]").replace(".*", r"[^\s<>]*").replace("^/?", r"(?:\./|/)?")
    rx = rx.replace("(?:^|/)", r"(?:[^\s<>]*/)?").replace("$", r"(?:\s|$)")
    rx = rx.removesuffix("/") + r"(?:/|\s|$)" if rx.endswith("/") else rx
    return rf"(?:[^\s<>]*(?:{rx}))" if area.is_file_type else f"(?:{rx})"
