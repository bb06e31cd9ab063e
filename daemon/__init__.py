"""The work behind every command. Each part can be called with no service running."""

__version__ = "0.1.0"
