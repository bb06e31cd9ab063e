"""What `rules doctor` checks. Each check yields its findings, and a problem comes with its remedy."""

import json
import shlex
import subprocess
from collections.abc import Callable, Iterator, Mapping

from daemon import paths, settings
from daemon.hook.client import TRIAL_COMMAND
from daemon.hosts import HOSTS
from daemon.hosts.dialect import Dialect, dialects
from daemon.service import checkup, hooks, hostconfig, shapes
from daemon.service.finding import SETUP, Finding
from store.database import open_store
from store.errors import RulesError
from store.fire_events import SIGNATURE
from store.format import SUMMARY

_DRIFT = "Its format may have changed. Upgrade rules, which then reads the surviving transcripts again."
_DAMAGED = "Everything else was read, and what is stored from it stays. It is read again when its agent rewrites it."
_UNREAD = "Everything else was read. Check its permissions, or restart the agent that holds it, then run `rules sync`."


Check = Callable[[Mapping[str, str]], Iterator[Finding]]


def _settings(environment: Mapping[str, str]) -> Iterator[Finding]:
    settings.load(path := paths.settings_file())
    yield Finding("settings", f"{path} is valid" if path.exists() else "the defaults are in use")


def _store(environment: Mapping[str, str]) -> Iterator[Finding]:
    summary = None
    if (path := paths.store_file()).exists():
        with open_store(path) as store:
            store.check()
            summary = store.note(SUMMARY)
    yield Finding("store", f"{path} is sound" if path.exists() else "nothing has been read yet")
    if summary:
        files = [("sessions", f"{file['path']}: {file['error']}") for file in summary["unreadable_files"]]
        for subject, why in dict.fromkeys([*summary["unreadable_hosts"].items(), *files]):
            is_damaged = any(sign in why for sign in ("malformed", "not a database", "cannot be decoded"))
            yield Finding(subject, f"the last sync could not read {why}", _DAMAGED if is_damaged else _UNREAD)


def _host(dialect: Dialect) -> Check:
    def check(environment: Mapping[str, str]) -> Iterator[Finding]:
        name, path = dialect.NAME, dialect.config_file(environment)
        if dialect not in hooks.hosts_here(environment):
            yield Finding(name, f"not found: there is no {path.parent}")
            return
        yield from (Finding(name, caveat) for caveat in HOSTS[name].caveats(environment))
        if drift := shapes.drift(HOSTS[name], environment):
            yield Finding(name, drift, _DRIFT)
        if hooks.host_changes(dialect, environment):
            state = "out of date" if hooks.is_in(hostconfig.read(path)) else "not installed"
            yield Finding(name, f"the hooks are {state} in {path}", SETUP)
        else:
            yield Finding(name, f"the hooks are installed in {path}")
            yield _trial(dialect, environment)
            if problem := dialect.obstacle(environment, hooks.command(name)):
                yield Finding(name, *problem)

    return check


def _trial(dialect: Dialect, environment: Mapping[str, str]) -> Finding:
    """The installed command, run as the host runs it, must refuse a call that is made up for the purpose."""
    payload = json.dumps(dialect.trial("rules-doctor", "/", TRIAL_COMMAND))

    def run(command: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            command, shell=True, input=payload, capture_output=True, text=True, cwd="/", env=environment
        )

    if said := run(hooks.command(dialect.NAME)).stdout.partition(SIGNATURE)[2]:
        counted = said.partition('"')[0].strip().lower()
        return Finding(dialect.NAME, f"a test call was refused, as it should be ({counted})")
    why = run(shlex.join(hooks.bare_command(dialect.NAME))).stderr.strip().rpartition("\n")[2] or "no answer"
    return Finding(dialect.NAME, f"a test call was let through, so no rule is enforced ({why})", SETUP)


def _client(environment: Mapping[str, str]) -> Iterator[Finding]:
    if paths.hook_folder().exists() and hooks.client_changes():
        yield Finding("client", "the hook's client is from another version or installation of rules", SETUP)


def findings(environment: Mapping[str, str]) -> Iterator[Finding]:
    checks: dict[str, Check] = {"settings": _settings, "store": _store, "client": _client}
    checks |= {"service": checkup.service, "notification": checkup.notification}
    for subject, check in (checks | {name: _host(dialect) for name, dialect in dialects().items()}).items():
        try:
            yield from check(environment)
        except RulesError as error:
            yield Finding(subject, error.problem, error.remedy)
        except OSError as error:
            yield Finding(subject, f"{error.filename}: {error.strerror}", "Check the path and its permissions.")
