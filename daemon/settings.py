"""The one optional settings file."""

import os
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from daemon import userfiles
from daemon.engine.fields import OneOrMany, Text, Texts


def _name_or_folder(text: str) -> str:
    """An entry that can match nothing would quietly store what it was meant to keep out."""
    if text.startswith(("/", "~", "*/")):
        return text
    if "," in text:
        raise ValueError(f'{text!r} holds several names. List them, as in ["a", "b"]')
    if text.startswith(("./", "../", "$")):
        raise ValueError(f"{text!r} is not a full path. Start a folder with / or ~")
    return text.removesuffix("/")


Repository = Annotated[Text, AfterValidator(_name_or_folder)]


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    keep_days: Annotated[int, Field(ge=0, le=100_000, strict=True)] = 365
    sweep_days: Annotated[int, Field(ge=1, le=365, strict=True)] = 7
    notifications: Annotated[bool, Field(strict=True)] = True
    reader: Text | None = None
    reader_calls: Annotated[int, Field(ge=0, le=10_000, strict=True)] = 24
    reader_kb: Annotated[int, Field(ge=0, le=1_000_000, strict=True)] = 500
    reader_seconds: Annotated[int, Field(ge=1, le=3600, strict=True)] = 300
    wrappers: Texts = ()
    exclude: Annotated[tuple[Repository, ...], OneOrMany] = ()
    aliases: dict[Repository, Text] = {}


def load(path: Path) -> Settings:
    if not os.path.lexists(path):  # a broken link is an error, or its exclusions would lapse unseen
        return Settings()
    return userfiles.validate(Settings, userfiles.read(path), str(path))
