"""The compiler from instruction files to checks. It never widens a rule: what it cannot say exactly, it leaves."""

from daemon.mining.declared.compiler import Compiled, compile, shape
from daemon.mining.declared.outline import imports

__all__ = ["Compiled", "compile", "imports", "shape"]
