"""Miners that start from what the person did or said."""

from daemon.mining.miner import Miner
from daemon.mining.people import (
    companions,
    flags,
    missed_checks,
    objections,
    qualifiers,
    rejections,
    remedies,
    retyped,
    standards,
    substitutes,
    topics,
)

MINERS: dict[str, Miner] = {
    "missed-check": missed_checks,
    "objection": objections,
    "rejection": rejections,
    "remedy": remedies,
    "substitute": substitutes,
    "flag": flags,
    "topic": topics,
    "standard": standards,
    "companion": companions,
    "qualifier": qualifiers,
    "retyped": retyped,
}
