"""The built-in checks. Each TOML file here is a rule, plus a `[catalogue]` table that says how to weigh it."""

from functools import cache
from pathlib import Path

from daemon import userfiles
from daemon.engine.schema import Rule
from daemon.mining.check import Check, Weighing, id_of


@cache
def files() -> dict[str, Path]:
    """By id, which comes from the file's name so that a better pattern keeps it."""
    paths = sorted(Path(__file__).parent.glob("*.toml"))
    return {id_of("catalogue", path.stem): path for path in paths}


@cache
def check(id: str) -> Check:
    path = files()[id]
    body = userfiles.read(path)
    weighing = userfiles.validate(Weighing, body.pop("catalogue"), str(path))
    rule = userfiles.validate(Rule, {**body, "source": "catalogue", "source_ref": path.stem}, str(path))
    return Check(id, path.stem, rule, weighing)


def checks() -> list[Check]:
    return [check(id) for id in files()]
