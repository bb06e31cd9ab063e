"""Saying what could not be read, from the store's summary."""

from typing import Any

from cli.text import HOST_TITLES, count, short_path

_FILES_LISTED = 5


def sentences(summary: dict[str, Any]) -> list[str]:
    found = [
        f"{HOST_TITLES[host]}'s sessions could not all be read ({why})."
        for host, why in summary["unreadable_hosts"].items()
    ]
    parts = [
        count(number, noun)
        for number, noun in ((summary["damaged_lines"], "damaged line"), (summary["unreadable"], "unreadable file"))
        if number
    ]
    return [*found, f"Met {' and '.join(parts)}; everything else was read."] if parts else found


def files(summary: dict[str, Any]) -> list[str]:
    found = [f"{short_path(file['path'])}: {file['error']}" for file in summary["unreadable_files"]]
    found += [f"{short_path(file['path'])}: {count(file['lines'], 'line')}" for file in summary["damaged_files"]]
    return found[:_FILES_LISTED] + ["More are named by `rules status --json`."] * (len(found) > _FILES_LISTED)
