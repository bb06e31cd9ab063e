"""Failures that a person can act on. The command line prints them without a traceback."""


class RulesError(Exception):
    """What went wrong, and what to do about it."""

    exit_code = 1

    def __init__(self, problem: str, remedy: str) -> None:
        super().__init__(problem, remedy)
        self.problem = problem
        self.remedy = remedy

    def __str__(self) -> str:
        return f"{self.problem}\n{self.remedy}"


class UsageError(RulesError):
    """An argument names something that is not there."""

    exit_code = 2
