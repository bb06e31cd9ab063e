"""A folder per coding agent, behind one protocol."""

from daemon.hosts import claude, codex
from daemon.hosts.protocol import Host

HOSTS: dict[str, Host] = {claude.NAME: claude, codex.NAME: codex}
