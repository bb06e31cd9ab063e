"""The other programs that the service starts."""

import shutil
from collections.abc import Mapping

from store.errors import RulesError


def missing(environment: Mapping[str, str]) -> RulesError | None:
    wanted = {"git": "repositories are known only by their folders"}
    for name, loss in wanted.items():
        if not shutil.which(name, path=environment.get("PATH")):
            return RulesError(
                f"{name} is not on the service's PATH, so {loss}. Sessions are still read.",
                f"Install it, or run `rules setup` again from a shell that finds {name}.",
            )
    return None
