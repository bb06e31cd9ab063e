"""What was run between a failure and the same command working."""

import re

from daemon.mining.repairs.failure import Change
from daemon.mining.repairs.invocation import LOOKING, READERS, Invocation

_MAX_STEPS = 2
_ROUTINE = re.compile(rf"{LOOKING}|git (?:add|commit|stash|checkout|push).*|.* (?:status|version|info|list)")
# A red run that one of these turns green was about the code after all.
_EDITS = re.compile(
    r"^(?:git|cp|mv|touch|patch|apply_patch|perl|python[\d.]*|node|ruby)\b|fix|fmt|format|prettier|black|--write"
    r"|snapshot| -u\b|--update"
)
_SETS_UP_THE_SHELL = re.compile(r"(?:source|\.|eval|export|unset|nvm|fnm|sdk|conda activate) ")


def changes(done: list[Invocation], error: str, was_red: bool) -> list[Change]:
    """Both steps together, then each, since sessions may share only one."""
    # What a substitution runs is listed as well, and so is what `eval` is given.
    inner = [call for call in done if any(call is not other and f"$({call.text}" in other.text for other in done)]
    done = [call for call in done if call not in inner and not call.text.startswith("$")]
    steps = {
        " ".join(word for word in call.words if word[:1] != "-"): call.text
        for call in done
        if call.program not in READERS and not _ROUTINE.fullmatch(call.head)
    }
    if was_red and any(map(_EDITS.search, steps.values())):
        return []
    if len(steps) > _MAX_STEPS or any(step in error for step in steps):  # or the error gave that advice itself
        return []
    together = [Change("first", "", " && ".join(steps), " && ".join(steps.values()))] * (len(steps) > 1)
    return [*together, *(Change("first", "", *step) for step in steps.items())]


def sets_up_the_shell(step: str) -> bool:
    """Each call has a new shell, so such a step must be repeated in every one."""
    return bool(_SETS_UP_THE_SHELL.match(step))
