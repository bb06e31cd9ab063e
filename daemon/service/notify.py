"""A desktop notification, by a route that works from a service."""

import html
import subprocess
import sys
from collections.abc import Mapping

from store.errors import RulesError

_BUS = "DBUS_SESSION_BUS_ADDRESS"
_SECONDS = 10
_REMEDY = "Findings stay visible in `rules status`. To do without, put `notifications = false` in the settings."
# macOS drops the notifications of a program that is no signed bundle. The words are arguments, never script.
_SCRIPT = ("on run argv", "display notification (item 2 of argv) with title (item 1 of argv)", "end run")


def has_desktop(environment: Mapping[str, str]) -> bool:
    return sys.platform == "darwin" or bool(environment.get(_BUS))


def send(title: str, body: str, environment: Mapping[str, str]) -> None:
    if sys.platform == "darwin":
        _by_osascript(title, body, environment)
    else:
        _by_dbus(title, body, environment)


def _failure(why: object) -> RulesError:
    return RulesError(f"A notification could not be shown ({why}).", _REMEDY)


def _by_osascript(title: str, body: str, environment: Mapping[str, str]) -> None:
    script = [word for line in _SCRIPT for word in ("-e", line)]
    try:
        command = ["osascript", *script, "--", title, body]
        subprocess.run(command, env=environment, capture_output=True, timeout=_SECONDS, check=True)
    except (OSError, subprocess.SubprocessError) as error:
        raise _failure("osascript failed") from error


def _by_dbus(title: str, body: str, environment: Mapping[str, str]) -> None:
    from jeepney import DBusAddress, DBusErrorResponse, new_method_call
    from jeepney.io.blocking import open_dbus_connection
    from jeepney.wrappers import unwrap_msg

    if not (bus := environment.get(_BUS)):
        raise _failure("there is no desktop session")
    name = "org.freedesktop.Notifications"
    desktop = DBusAddress("/org/freedesktop/Notifications", name, name)
    # The body is read as markup.
    call = new_method_call(
        desktop, "Notify", "susssasa{sv}i", ("rules", 0, "", title, html.escape(body, False), [], {}, -1)
    )
    try:
        with open_dbus_connection(bus) as connection:
            unwrap_msg(connection.send_and_get_reply(call, timeout=_SECONDS))
    except DBusErrorResponse as error:
        raise _failure("no desktop is taking notifications") from error
    except (OSError, RuntimeError, ValueError) as error:
        raise _failure("the desktop session does not answer") from error
