"""Hook settings that a project can commit. They name no one's folders, and deliver only what each person turned on."""

import json
import shlex
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from daemon.findings.exports.trees import Edit, UnwritableError
from daemon.hosts import HOSTS
from daemon.hosts.dialect import dialects
from daemon.service import hostconfig, jsontext
from daemon.service.hooks import CLIENT
from store.errors import RulesError

COMMAND = "project-hook"


def settings(environment: Mapping[str, str], top: Path | None, host: str) -> tuple[str, Edit]:
    path = str(dialects()[host].config_file({"HOME": "/"}).relative_to("/"))
    is_own = top is not None and (top / path).resolve() == dialects()[host].config_file(environment).resolve()
    return path, partial(_with_ours, host, path, is_own)


def command(host: str, path: str) -> str:
    """It stands down where `rules setup` has installed the hook, or each call would be judged twice.

    It goes through `sh`, since a host may use the person's own shell. A host must find its payload read.
    """
    folder, _, name = path.partition("/")
    variable = HOSTS[host].ROOT_VARIABLE
    own = f"${{{variable}:-$HOME/{folder}}}/{name}" if variable else f"$HOME/{path}"
    run = f'! grep -qs {CLIENT} "{own}" && answer=$(rules {COMMAND} {host} 2>/dev/null)'
    return shlex.join(["sh", "-c", f'{run} && printf %s "$answer" || {{ cat >/dev/null; echo {{}}; }}'])


def _with_ours(host: str, path: str, is_own: bool, old: bytes | None) -> bytes:
    if is_own:
        raise UnwritableError("these are your own settings, which `rules setup` keeps")
    try:
        text = (old or b"").decode()
        present = json.loads(text.removeprefix("\ufeff").strip() or "{}")
        if not isinstance(present, dict):
            raise UnwritableError("it does not hold a JSON object")
        entries = dialects()[host].entries(command(host, path))
        wanted = hostconfig.with_ours(Path(path), present, entries, lambda text: f"rules {COMMAND} " in text)
        return jsontext.edited(text, wanted).encode()
    except (ValueError, RecursionError) as error:
        raise UnwritableError("it is not valid JSON") from error
    except RulesError as error:
        raise UnwritableError(error.problem.removeprefix(f"{path}: ").rstrip(".")) from error
