"""The format of a team bundle, and reading those of teammates."""

import json
import os
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, AwareDatetime, BaseModel, BeforeValidator, ConfigDict, Field

from daemon import userfiles
from daemon.hosts.loose import without_surrogates
from daemon.lessons.facets import Category, Few, Outcome
from store.errors import RulesError

FORMAT = "rules team bundle"
VERSION = 1


def _plausible(at: datetime) -> datetime:
    if not 1970 <= at.year <= datetime.now(UTC).year + 1:
        raise ValueError("is no time at which a session can have run")
    return at


Count = Annotated[int, Field(ge=0, le=10_000_000)]
Text = Annotated[str, Field(max_length=4000), BeforeValidator(lambda v: without_surrogates(v) if type(v) is str else v)]
Time = Annotated[AwareDatetime, AfterValidator(_plausible)]


class _Part(BaseModel):
    """Unknown keys are ignored, so that teammates need not upgrade together."""

    model_config = ConfigDict(frozen=True, str_strip_whitespace=True)


class Friction(_Part):
    category: Category
    detail: Text = ""


class Standard(_Part):
    statement: Text
    scope: Literal["org", "repo"] = "repo"
    quote: Text = ""


class Facet(_Part):
    outcome: Outcome
    underlying_goal: Text = ""
    friction: Annotated[tuple[Friction, ...], Few] = ()
    standards: Annotated[tuple[Standard, ...], Few] = ()
    worked_well: Annotated[tuple[Text, ...], Few] = ()
    corrections: Annotated[tuple[Text, ...], Few] = ()


class Session(_Part):
    id: Annotated[Text, Field(min_length=1)]
    host: Text
    repo: Text
    started: Time
    ended: Time
    turns: Count
    calls: Count
    trouble: dict[str, Count] = {}
    """Of each kind that could be seen in it."""
    fires: dict[str, Count] = {}
    """In replay, by the rule's key."""
    told: dict[str, Count] = {}
    """How often a hook spoke to the agent."""
    facet: Facet | None = None

    @property
    def identity(self) -> tuple[str, str]:
        return self.host.lower(), self.id.lower()


class Rule(_Part):
    title: Text
    repos: tuple[Text, ...] = ()


class Bundle(_Part):
    rules: dict[str, Rule] = {}
    """By a digest of the check, which is the same for everyone who has the rule."""
    sessions: Annotated[list[Session], Field(fail_fast=True)]

    def text(self) -> str:
        """A session a line, so that two versions compare well."""
        body = self.model_dump(mode="json", exclude_defaults=True)
        head = json.dumps({"format": FORMAT, "version": VERSION, "rules": body.get("rules", {})}, indent=1)
        sessions = ",\n".join(f"  {json.dumps(session)}" for session in body["sessions"])
        return f'{head.removesuffix("}").rstrip()},\n "sessions": [\n{sessions}\n ]\n}}\n'


def load(path: Path) -> Bundle:
    data = userfiles.read(path)
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise RulesError(f"{path} is not a team bundle.", "`rules export --team FILE` writes one.")
    if str(data.get("version")) != str(VERSION):
        raise RulesError(f"{path} is from another version of rules.", "Upgrade, or have it exported again.")
    try:
        return userfiles.validate(Bundle, data, str(path))
    except RulesError as error:
        raise RulesError(error.problem.partition("\n")[0], "Have it exported again.") from error


def load_all(paths: Iterable[Path]) -> tuple[list[Bundle], list[str]]:
    """And why each of the others was skipped."""
    bundles, problems = [], []
    for path in {os.path.realpath(path): path for path in paths}.values():
        try:
            bundles.append(load(path))
        except RulesError as error:
            problems.append(f"{error.problem} {error.remedy}")
    return bundles, problems
