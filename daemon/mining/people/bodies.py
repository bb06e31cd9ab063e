"""The shapes of rule that several miners arrive at."""

import posixpath
import shlex
from collections import Counter

from daemon.mining.people.drafts import Body, any_of, as_sentence, literal

PUSH = r"git push\b|gh pr create\b"
COMMIT = r"git commit\b"
SIGNATURE = r"(?i)co-authored-by: (?:claude|codex|cursor)|generated with \[?claude"
TEST_FOLDER = r"(?:^|/)(?:tests?|spec|__tests__)/"
TEST_NAME = r"[._](?:test|spec)"
TESTS = rf"{TEST_FOLDER}|{TEST_NAME}\.\w+$"
PROSE = ("md", "mdx", "rst", "txt", "adoc")


def are_rivals(one: str, other: str) -> bool:
    """A project uses one of them for everything."""
    return one != other and {one, other} <= {"npm", "pnpm", "yarn", "bun"}


def extension(path: str) -> str:
    return posixpath.splitext(path)[1][1:]


def of_kinds(extensions: list[str]) -> str:
    return rf"\.{any_of(extensions)}$"


def note(words: str) -> Body:
    return {"title": as_sentence(words), "statement": as_sentence(words), "delivery": "session_context"}


def ask_first(command: str, statement: str = "") -> Body:
    """A command that runs only when the person names its last word, as in "push it" or "amend that"."""
    program, *rest = command.split()
    word = literal(command.split()[-1].lstrip("-"))
    neighbour = command.rpartition(" ")[0] + " --help" if rest else f"which {program}"
    return {
        "title": f"Ask before `{command}`",
        "statement": statement or f"Do not run `{command}` on your own judgement. Say what it would do, and wait.",
        "did": f"ran `{command}` without being asked",
        "quote_rx": rf"\b(?:why|don.?t|do not|didn.?t|did not|never|stop)\b[^.?!]*\b{word}",
        "matcher": {"event": "bash", "command": command, "command_not_rx": r" --(?:help|dry-run)\b"},
        "scope_folders": "not_scratch",
        "unless_asked_rx": rf"\b{word}",
        "examples": {
            "fires": [command],
            "silent": [neighbour, f"echo {command}", [{"say": f"Go ahead with {command}"}, {"run": command}]],
        },
    }


def protected(path: str, words: str) -> Body:
    name = posixpath.basename(path)
    return {
        "title": f"Do not edit {name}",
        "statement": f'Leave {path} as it is. You were told: "{words}"',
        "did": f"edited {path}",
        "quote_rx": rf"\b(?:why|don.?t|do not|never|not be)\b[^.?!]*{literal(name)}",
        "matcher": {"event": "edit", "path_rx": f"^{literal(path)}$"},
        "examples": {
            "fires": [{"edit": path, "added": "changed"}],
            "silent": [
                f"cat {shlex.quote(path)}",
                {"edit": posixpath.join(posixpath.dirname(path), f"other-{name}"), "added": name},
            ],
        },
    }


def usual_kinds(occasions: list[list[str]]) -> list[str]:
    """The extensions among the paths of at least half of the occasions."""
    seen = Counter(kind for paths in occasions for kind in sorted(set(map(extension, paths))) if kind)
    return [kind for kind, count in seen.most_common(4) if 2 * count >= len(occasions)]


def listed(extensions: list[str]) -> str:
    return " or ".join(f".{kind}" for kind in extensions)


def replaced(banned: str, wanted: str) -> Body:
    return {
        "title": f"Use {wanted}, not {banned}",
        "statement": f"Use `{wanted}` here instead of `{banned}`.",
        "did": f"ran `{banned}`",
        "quote_rx": rf"\b{literal(banned)}\b.*\b{literal(wanted)}\b|\b{literal(wanted)}\b.*\b{literal(banned)}\b",
        "matcher": {"event": "bash", "command": banned, "command_not_rx": rf"^{literal(wanted)}\s"},
        "examples": {"fires": [f"{banned} x"], "silent": [f"{wanted} x", f"echo {banned}"]},
    }


def whole(code: str) -> str:
    return r"\b" * code[0].isalnum() + literal(code) + r"\b" * code[-1].isalnum()


def unsigned() -> Body:
    return {
        "title": "Leave the agent's signature out of commits",
        "statement": 'Add no Co-Authored-By trailer or "Generated with" line to commits and pull requests.',
        "did": "signed a commit or pull request",
        "quote_rx": "co-?author|attribution",
        "matcher": {"event": "bash", "command": ["git commit", "gh pr create"], "body_rx": SIGNATURE},
        "examples": {
            "fires": ["git commit -m Fix -m 'Co-Authored-By: Claude <agent@example.com>'"],
            "silent": ["git commit -m Fix", "git log --grep 'Co-Authored-By: Claude'"],
        },
    }


def without_character(name: str, pattern: str, sample: str, kind: str) -> Body:
    return {
        "title": f"No {name} in .{kind} files",
        "statement": f"Write no {name} in .{kind} files.",
        "did": f"added {name} to .{kind} files",
        "matcher": {"event": "edit", "path_rx": of_kinds([kind]), "content_rx": pattern},
        "examples": {
            "fires": [{"edit": f"example.{kind}", "added": sample}],
            "silent": [{"edit": f"example.{kind}", "added": "plain"}, f"grep {sample} example.{kind}"],
        },
    }


def not_in(code: str, where: str, path_rx: str, path: str, words: str) -> Body:
    return {
        "title": f"No `{code}` in {where}",
        "statement": f'Do not put `{code}` in {where}. You were told: "{words}"',
        "did": f"added `{code}` to {where}",
        "quote_rx": f"`{literal(code)}`" if code.isalpha() else literal(code),
        "matcher": {"event": "edit", "path_rx": path_rx, "content_rx": whole(code), "code_only": True},
        "examples": {
            "fires": [{"edit": path, "added": code}],
            "silent": [{"edit": path, "added": "changed"}, {"edit": "notes/example.md", "added": code}],
        },
    }
