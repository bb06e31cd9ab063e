"""The linter or git hook that already checks a sentence."""

import re

from daemon.mining.declared import lazy
from daemon.mining.declared.drafts import Draft
from daemon.mining.declared.outline import Section

_SAID = lazy.compile(
    r"(?i)\b(?:enforced|checked|caught|blocked|rejected|flagged) (?:by|via|with|in) (?:an? |the |our )?`?"
    r"((?!CI\b)[\w.-]+(?: hook)?)"
    r"|\b((?:pre-commit|pre-push|commit-msg) hook|eslint|biome|ruff|clippy|rubocop|golangci-lint|commitlint"
    r"|the linter)`?"
    r" (?:will |also |already )?(?:enforce|reject|block|catch|flag|fail)"
)
_TOOLS = lazy.compile(r"(?i)lint|hook|biome|ruff|clippy|rubocop|husky|pre-commit|mypy|tsc")
_LINT_RULES = {
    "console.": r"no-console|noConsole",
    "any": r"no-explicit-any|noExplicitAny",
    "var": r"no-var\b|noVar\b",
    "@ts-ignore": r"ban-ts-comment|noTsIgnore",
    "print": r"\bT20[1]?\b",
    "unwrap": r"unwrap_used",
    ".unwrap": r"unwrap_used",
    "eval": r"no-eval|\bS307\b",
    "t.Parallel": r"paralleltest",
    "conventional commit": r"commitlint|commitizen|conventional",
}
_BAN_LISTS = lazy.compile(r"forbidigo|depguard|no-restricted|banned-api|disallowed[-_]|noRestricted")
_SWITCHED_OFF = lazy.compile(r"(?m)^[ \t]*(?:#|//).*|^.*(?:\boff\b|\ballow\b|\bignore\b).*")


def described(sections: list[Section]) -> dict[str, str]:
    """What the file itself says that its git hooks run."""
    return {
        f"the {hook[0].lower()}": "\n".join(passage.text.replace("`", " ") for passage in section.passages)
        for section in sections
        if section.headings and (hook := re.search(r"(?i)pre-(?:commit|push) hook", section.headings[-1]))
    }


def enforcer(draft: Draft, nearby: str, guards: dict[str, str]) -> str:
    for said in _SAID.finditer(nearby):
        if _TOOLS.search(name := said[1] or said[2]):
            return name.rstrip(".")
    return next((path for path, text in guards.items() if _checks(draft, path, _SWITCHED_OFF.sub("", text))), "")


def _checks(draft: Draft, path: str, text: str) -> bool:
    if ordering := draft.body.get("ordering"):
        hook = "pre-commit" if "commit" in ordering["gated_command_rx"] else "pre-push"
        required = ordering.get("required_command_rx")
        ships = re.search("git (?:commit|push)|gh pr", ordering["gated_command_rx"])
        is_hook = "pre-commit" in path or hook in path or hook in text
        return bool(required and ships and is_hook and re.search(rf"(?m)(?<![\w-])(?:{required})", text))
    rules = [
        rx
        for start, rx in _LINT_RULES.items()
        for name in draft.names
        if re.match(rf"{re.escape(start)}(?:\b|$)", name)
    ]
    if any(re.search(rx, f"{path} {text}") for rx in rules):
        return True
    is_code = "content_rx" in draft.body["matcher"]
    return is_code and bool(_BAN_LISTS.search(text)) and draft.names[0].removesuffix("()") in text.replace("\\", "")
