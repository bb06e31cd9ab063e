"""Turning any failure into something that status can show, and the service's log."""

import logging
import traceback
from logging.handlers import RotatingFileHandler
from pathlib import Path

from daemon import paths
from store.errors import RulesError

MAX_LOG_BYTES = 1_000_000


def start_log(path: Path) -> None:
    logging.raiseExceptions = False  # a full disk is shown in status
    handler = RotatingFileHandler(path, maxBytes=MAX_LOG_BYTES, backupCount=1, errors="backslashreplace", delay=True)
    logging.basicConfig(handlers=[handler], format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("daemon").setLevel(logging.INFO)
    logging.getLogger("apscheduler").setLevel(logging.ERROR)


def explained(failure: Exception) -> tuple[RulesError, str]:
    """For status, and for the log. An unexpected failure's own text is left out, since it could hold a secret."""
    if isinstance(failure, RulesError):
        return failure, ""
    if isinstance(failure, OSError) and failure.strerror:
        where = f"{failure.filename}: " if failure.filename else ""
        return RulesError(f"{where}{failure.strerror}.", "Check the permissions and the free disk space."), ""
    remedy = f"It tries again by itself. If this stays, report it with the end of {paths.log_file()}."
    trace = "".join(traceback.format_tb(failure.__traceback__))
    return RulesError(f"The service met a fault of its own ({type(failure).__name__}).", remedy), trace
