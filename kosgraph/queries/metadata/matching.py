"""Find the documents whose metadata meets some conditions."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from kosgraph.arrays import Mask
from kosgraph.errors import InputError
from kosgraph.graph.connection import Graph
from kosgraph.queries.metadata.cells import CellKind, as_text, number_key, numbers_in, text_hash
from kosgraph.queries.metadata.column import Column, column
from kosgraph.queries.metadata.conditions import FieldCondition, Where, conditions
from kosgraph.store.document_rows import Rows
from kosgraph.store.snapshot import Snapshot
from kosgraph.text.dates import read_date
from kosgraph.text.numbers import is_code


def matching(graph: Graph, snapshot: Snapshot, where: Where) -> Mask:
    by_column = defaultdict(list)
    for condition in conditions(where):
        by_column[column(graph, snapshot, condition.field)].append(condition)
    mask = np.ones(len(snapshot.ids), bool)
    for field, asked in by_column.items():
        mask &= _meeting(field, [_literal_if_stored(field, one) for one in asked])
    return mask


def _literal_if_stored(field: Column, condition: FieldCondition) -> FieldCondition:
    if condition.literal and _spelt(field, [as_text(condition.literal)]).any():
        return FieldCondition(condition.field, "=", [condition.literal])
    return condition


def _meeting(field: Column, asked: Sequence[FieldCondition]) -> Mask:
    """A document needs an allowed value, no forbidden one, and one that is within all bounds."""
    mask = np.ones(field.size, bool)
    for operator in ("=", "!="):
        if some := [one for one in asked if one.operator == operator]:
            found = field.having(_equal(field, [value for one in some for value in one.values]))
            mask &= found if operator == "=" else ~found
    if bounds := [one for one in asked if one.is_bound]:
        mask &= field.having(np.logical_and.reduce([_within(field, one) for one in bounds]))
    return mask


def _equal(field: Column, values: Sequence[Any]) -> Mask:
    found = _spelt(field, [as_text(value) for value in values])
    if field.kind != CellKind.TEXT:
        for value in values:
            found |= _equal_in_value(field, value)
    elif not found.any():
        field.require_plain_values()
    return found


def _equal_in_value(field: Column, value: Any) -> Mask:
    """The numbers or dates that equal this one, however they are spelt."""
    text = as_text(value)
    spelt, spans = _spelt(field, [text]), _spans(field, value)
    may_be_text = not spans and (len(field.strays) or is_code(text))
    if may_be_text or (len(spans) != 1 and spelt.any()):
        return spelt
    span = _only_span(field, value)
    if not spelt.any() and _inside(field.readings[field.ambiguous], span).any():
        field.require_one_reading()
    found = _inside(field.keys, span)
    if field.kind == CellKind.NUMBER and isinstance(value, str) and "." in text and spelt.any():
        # The version 1.10 is not the version 1.1.
        found &= ~_spelt(field, [text.rstrip("0") + "0" * zeros for zeros in range(3)])
    return found


def _within(field: Column, bound: FieldCondition) -> Mask:
    if field.kind == CellKind.TEXT:
        field.require_plain_values()
        raise InputError(
            f"{field.holds()}, but {bound.operator} compares numbers or dates. Use = or !=."
        )
    field.require_one_reading()
    first, last = _only_span(field, bound.values[0])
    compare = {">": np.greater, ">=": np.greater_equal, "<": np.less, "<=": np.less_equal}
    with np.errstate(invalid="ignore"):
        limit = first if bound.operator in (">=", "<") else last
        return np.asarray(compare[bound.operator](field.keys, limit))


def _spans(field: Column, value: Any) -> set[tuple[complex, complex]]:
    """The first and last key that a value covers, for each way in which it may be meant."""
    if field.kind == CellKind.NUMBER:
        keys = [None if one is None else number_key(one) for one in numbers_in(value)]
        spans = [None if key is None else (key, key) for key in keys]
    else:
        periods = read_date(as_text(value), field.locales)
        spans = [one and (one.start, np.nextafter(one.end, one.start)) for one in periods]
    preferred = None if field.reading is None else spans[field.reading]
    return {preferred} if preferred else set(filter(None, spans))


def _only_span(field: Column, value: Any) -> tuple[complex, complex]:
    if not (spans := _spans(field, value)):
        raise InputError(f"{field.holds()}, but {value!r} is not one. Correct the filter.")
    if len(spans) > 1:
        raise field.ambiguity(value)
    return spans.pop()


def _inside(keys: Rows, span: tuple[complex, complex]) -> Mask:
    with np.errstate(invalid="ignore"):
        return np.asarray((keys >= span[0]) & (keys <= span[1]))


def _spelt(field: Column, texts: Sequence[str]) -> Mask:
    return np.isin(field.hashes, np.array([*map(text_hash, texts)], np.int64))
