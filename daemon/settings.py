"""The one optional settings file."""

from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from daemon import userfiles
from daemon.engine.fields import Texts


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    keep_days: Annotated[int, Field(ge=0, le=100_000, strict=True)] = 365
    wrappers: Texts = ()
    exclude: Texts = ()
    aliases: dict[str, str] = {}


def load(path: Path) -> Settings:
    return userfiles.validate(Settings, userfiles.read(path), str(path)) if path.exists() else Settings()
