"""The decorators that declare a check: `@declare.error(id, title, fix)`, `warning` and `info`."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple, TypeAlias

from kosgraph.ontology.checks.inspection import Found, Inspection

SEVERITIES = ("error", "warning", "info")

Find: TypeAlias = Callable[[Inspection], Found]


class Check(NamedTuple):
    id: str
    severity: str
    title: str  # what is wrong
    fix: str
    find: Find


DECLARED: list[Check] = []


def _declare(severity: str, id: str, title: str, fix: str) -> Callable[[Find], Find]:
    def register(find: Find) -> Find:
        DECLARED.append(Check(id, severity, title, fix, find))
        return find

    return register


error, warning, info = (partial(_declare, severity) for severity in SEVERITIES)
