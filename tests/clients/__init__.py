"""The real Claude Code and Codex clients, run against a scripted model on the loopback interface."""
