"""Effectiveness measures by their names, in the notation of ir-measures: `P(rel=2)@10`."""

import ast
import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from kosgraph.errors import InputError
from kosgraph.queries.search import measure_formulas as formulas
from kosgraph.queries.search.measure_formulas import Judged

_DEPTH_WITHOUT_CUTOFF = 1000  # as is usual in TREC

_FORMULAS: dict[str, Callable[..., float | None]] = {
    "Accuracy": formulas.accuracy,
    "AP": formulas.average_precision,
    "Bpref": formulas.bpref,
    "Compat": formulas.compatibility,
    "ERR": formulas.expected_reciprocal_rank,
    "infAP": formulas.inferred_average_precision,
    "IPrec": formulas.interpolated_precision,
    "Judged": formulas.judged_share,
    "nDCG": formulas.ndcg,
    "NumQ": formulas.count_queries,
    "NumRel": formulas.count_relevant,
    "NumRet": formulas.count_retrieved,
    "P": formulas.precision,
    "R": formulas.recall,
    "Rprec": formulas.r_precision,
    "RR": formulas.reciprocal_rank,
    "SetAP": formulas.set_average_precision,
    "SetF": formulas.set_f,
    "SetP": formulas.set_precision,
    "SetR": formulas.set_recall,
    "Success": formulas.success,
}
_ALIASES: dict[str, tuple[str, dict[str, Any]]] = {
    "BPref": ("Bpref", {}),
    "MAP": ("AP", {}),
    "MRR": ("RR", {}),
    "NDCG": ("nDCG", {}),
    "NumRelRet": ("NumRet", {"rel": 1}),
    "Precision": ("P", {}),
    "Recall": ("R", {}),
    "RPrec": ("Rprec", {}),
    "SetRelP": ("SetP", {"relative": True}),
}
_SUMMED = "NumQ", "NumRel", "NumRet"


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and value >= 0


_VALID: dict[str, Callable[[Any], bool]] = {
    "beta": _is_number,
    "cutoff": lambda value: type(value) is int and value >= 1,
    "dcg": lambda value: value in ("log2", "exp-log2"),
    "gains": lambda value: isinstance(value, dict) and all(map(_is_number, value.values())),
    "judged_only": lambda value: isinstance(value, bool),
    "normalize": lambda value: isinstance(value, bool),
    "p": lambda value: _is_number(value) and value <= 1,
    "recall": lambda value: _is_number(value) and value <= 1,
    "rel": lambda value: type(value) is int and value >= 0,
    "relative": lambda value: isinstance(value, bool),
}


@dataclass(frozen=True)
class EffectivenessMeasure:
    name: str
    parameters: Mapping[str, Any]

    @property
    def depth(self) -> int:
        """The number of hits needed. With `judged_only`, the cutoff counts only judged hits."""
        cutoff: int = self.parameters.get("cutoff", _DEPTH_WITHOUT_CUTOFF)
        return max(cutoff, _DEPTH_WITHOUT_CUTOFF) if self.parameters.get("judged_only") else cutoff

    def over(self, queries: Iterable[Judged]) -> float:
        """The mean over the queries, or the sum for a count."""
        parameters = dict(self.parameters)
        if parameters.pop("judged_only", False):
            queries = (query.only_judged() for query in queries)
        each = (_FORMULAS[self.name](query, **parameters) for query in queries)
        values = [value for value in each if value is not None]
        return sum(values) / (1 if self.name in _SUMMED else len(values) or 1)

    def __str__(self) -> str:
        declared = inspect.signature(_FORMULAS[self.name]).parameters
        defaults = {"judged_only": False} | {name: one.default for name, one in declared.items()}
        shown = {name: value for name, value in self.parameters.items() if value != defaults[name]}
        after_at = shown.pop(_parameter_after_at(self.name), None)
        if "gains" in shown:
            shown["gains"] = {old: new for old, new in sorted(shown["gains"].items()) if old != new}
        listed = ",".join(f"{name}={value!r}" for name, value in shown.items()).replace(" ", "")
        return self.name + (listed and f"({listed})") + ("" if after_at is None else f"@{after_at}")


def parse_measure(written: str) -> EffectivenessMeasure:
    try:
        name, parameters = _name_and_parameters(str(written))
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        name, parameters = "", {}
    problem = f"kosgraph cannot compute {written!r}"
    if name not in _FORMULAS:
        raise InputError(
            f"{problem}. Use a name such as nDCG@10 or P(rel=2)@5, "
            f"with one of these measures: {', '.join(_FORMULAS)}."
        )
    _, *declared = inspect.signature(_FORMULAS[name]).parameters.values()
    allowed = [*(one.name for one in declared), "judged_only"]
    for key, value in parameters.items():
        if key not in allowed:
            raise InputError(f"{problem}: {name} has no {key}. It takes {', '.join(allowed)}.")
        if not _VALID[key](value):
            raise InputError(f"{problem}: {key} cannot be {value!r}.")
    for one in declared:
        if one.default is one.empty and one.name not in parameters:
            raise InputError(f"{problem} without a {one.name}. Add one after an @.")
    return EffectivenessMeasure(name, parameters)


def _name_and_parameters(written: str) -> tuple[str, dict[str, Any]]:
    """The notation is a Python expression, which is parsed but never evaluated."""
    node, after_at = ast.parse(written.strip(), mode="eval").body, None
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.MatMult):
        after_at = node.right
        node = node.left
    given = {}
    if isinstance(node, ast.Call) and not node.args:
        given = {str(keyword.arg): ast.literal_eval(keyword.value) for keyword in node.keywords}
        node = node.func
    name = ast.unparse(node)
    name, implied = _ALIASES.get(name, (name, {}))
    if after_at:
        given[_parameter_after_at(name)] = ast.literal_eval(after_at)
    return name, implied | given


def _parameter_after_at(name: str) -> str:
    return "recall" if name == "IPrec" else "cutoff"
