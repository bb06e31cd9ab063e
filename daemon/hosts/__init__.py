"""A folder per coding agent, behind one protocol. Light enough for `rules status`: a host is imported when used."""

import importlib
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, cast

if TYPE_CHECKING:
    from daemon.hosts.protocol import Host


class _Hosts(Mapping[str, "Host"]):
    def __init__(self, **titles: str) -> None:
        self.titles = titles

    def __getitem__(self, name: str) -> "Host":
        if name not in self.titles:
            raise KeyError(name)
        return cast("Host", importlib.import_module(f"{__name__}.{name}"))

    def __iter__(self) -> Iterator[str]:
        return iter(self.titles)

    def __len__(self) -> int:
        return len(self.titles)


# Each folder's name, and what people call the agent.
HOSTS = _Hosts(
    claude="Claude Code",
    codex="Codex",
    cursor="Cursor",
)
