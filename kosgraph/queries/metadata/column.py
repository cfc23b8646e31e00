"""One field of a corpus, read as numbers, as dates or as text, according to all of its values."""

import json
import unicodedata
from collections import Counter
from functools import cached_property
from typing import Any

import numpy as np

from kosgraph.arrays import Ints, Mask
from kosgraph.errors import InputError, counted, listed
from kosgraph.graph.cache import Key
from kosgraph.graph.connection import Graph
from kosgraph.queries.metadata.cells import (
    STAND_INS,
    UNREADABLE,
    CellKind,
    as_text,
    cell,
    cells_of,
    written_values,
)
from kosgraph.store.document_rows import DocumentRows, Rows
from kosgraph.store.fields import no_such_field, paths_in, property_of
from kosgraph.store.metadata import META
from kosgraph.store.snapshot import Snapshot
from kosgraph.text.dates import locales_of
from kosgraph.text.numbers import writes_decimal_comma

_NAMES = {CellKind.NUMBER: "numbers", CellKind.DATE: "dates", CellKind.TEXT: "text"}
_DATES_THAT_VOTE = 500


def column(graph: Graph, snapshot: Snapshot, field: str) -> "Column":
    if not isinstance(field, str):
        raise InputError(f"A field's name must be text, not {field!r}.")
    path = property_of(field)
    written = written_values(graph, snapshot, path)
    if not len(written.rows) and path in STAND_INS:
        written = written_values(graph, snapshot, path := STAND_INS[path])
    if not len(written.rows):
        raise no_such_field(graph, snapshot.corpus, field)

    def build() -> Column:
        cells, language = (
            cells_of(graph, snapshot, path, written),
            next(iter(snapshot.language_counts)),
        )
        return Column(path.removeprefix(META), written, cells, language)

    key = Key("Corpus", snapshot.corpus, f"column/{path}")
    return graph.cache.memo(key, f"{written.basis}/{written.stamp}", build)


class Column:
    """The arrays have an item for each cell, in the order of the documents.

    Attributes:
        kind: Numbers or dates if at least half of the cells are, and otherwise text.
        keys: What the cells are compared by. NaN for a cell of another kind, or an ambiguous one.
        readings: The two possible keys of each cell.
        reading: Which of the two the column uses, or None if its values do not tell.
    """

    def __init__(
        self, name: str, written: DocumentRows, cells: DocumentRows, language: str
    ) -> None:
        self.name, self.size, self._bytes = name, len(cells.counts), written.rows
        self._bounds = np.concatenate([[0], np.flatnonzero(written.rows == ord("\n")) + 1])
        self.documents = np.repeat(np.arange(self.size), cells.counts)
        self.hashes = cells.rows["hash"].copy()
        self._kinds: Rows = cells.rows["kind"].copy()
        self.readings: Rows = cells.rows["readings"].copy()
        self.locales = self._settle_month_names()
        self._read_years_as_dates()
        self.kind = self._commonest_kind()
        self.readings[self._kinds != self.kind] = UNREADABLE

        first, second = self.readings.T
        has_first, has_second = ~np.isnan(first), ~np.isnan(second)
        twofold = has_first & has_second & (first != second)
        votes = [(has_first & ~has_second).any(), (has_second & ~has_first).any()]
        self.reading = votes.index(True) if sum(votes) == 1 else None
        if self.kind == CellKind.NUMBER and not any(votes):
            self.reading = int(twofold.any() and writes_decimal_comma(language))
        self.ambiguous: Mask = twofold & (self.reading is None)
        self.keys: Rows = np.where(has_second & (~has_first | (self.reading == 1)), second, first)
        self.keys[self.ambiguous] = UNREADABLE
        self.strays = np.flatnonzero(self._kinds != self.kind)
        self._ranks: dict[bool, Ints] = {}

    def value(self, at: int) -> Any:
        return self.values(np.array([at]))[0]

    def values(self, cells: Ints) -> list[Any]:
        spans = zip(self._bounds[cells].tolist(), self._bounds[cells + 1].tolist(), strict=True)
        lines = self._bytes.data
        return list(json.loads(b"[%s]" % b",".join(lines[start:end] for start, end in spans)))

    def having(self, cells: Mask) -> Mask:
        """The documents that have one of these cells."""
        mask = np.zeros(self.size, bool)
        mask[self.documents[cells]] = True
        return mask

    def holds(self) -> str:
        """The start of a message about a filter that does not fit the column."""
        codes = self._kinds == CellKind.CODE
        example = self.value(int(np.argmax(codes if codes.any() else self._kinds == self.kind)))
        return f"The field {self.name!r} holds {_NAMES[self.kind]}, such as {example!r:.60}"

    def caveat(self) -> str:
        """A note on the values that comparing and sorting pass over, if there are any."""
        if self.kind == CellKind.TEXT or not len(self.strays):
            return ""
        return (
            f"The field {self.name!r} holds {_NAMES[self.kind]}, apart from "
            f"{counted(len(self.strays), 'value')} taken as missing, "
            f"such as {self.value(self.strays[0])!r:.60}."
        )

    def require_plain_values(self) -> None:
        if (self._kinds == CellKind.OBJECT).all():
            paths = sorted(set(paths_in({self.name: self.value(0)})))
            raise InputError(
                f"The field {self.name!r} holds objects. Name a field within them: {listed(paths)}."
            )

    def require_one_reading(self) -> None:
        if self.ambiguous.any():
            raise self.ambiguity(self.value(int(self.ambiguous.argmax())))

    def ambiguity(self, value: Any) -> InputError:
        doubt, remedy = "The decimal mark is", "numbers as 1234.5"
        if self.kind == CellKind.DATE:
            doubt, remedy = "Day and month are", "dates as YYYY-MM-DD"
        return InputError(
            f"{doubt} ambiguous in {value!r}, and the values of the field {self.name!r} "
            f"do not settle it. Write such {remedy}."
        )

    @cached_property
    def distinct(self) -> tuple[Ints, Ints]:
        """A cell for each distinct value, in ascending order, and each cell's place among them."""
        _, examples, places = np.unique(self.hashes, return_index=True, return_inverse=True)
        if self.kind == CellKind.TEXT:
            texts = [_alphabetical(as_text(value)) for value in self.values(examples)]
            order = np.array(sorted(range(len(texts)), key=texts.__getitem__))
        else:
            order = np.argsort(self.keys[examples], kind="stable")
        return examples[order], np.argsort(order)[places]

    def ranks(self, descending: bool) -> Ints:
        """Each document's rank by its first value in this order. Those with none come last."""
        if descending not in self._ranks:
            self.require_plain_values()
            self.require_one_reading()
            known = ~np.isnan(self.keys) | (self.kind == CellKind.TEXT)
            places = self.distinct[1] if self.kind == CellKind.TEXT else _places(self.keys[known])
            ranks = np.full(self.size, len(self.keys))
            np.minimum.at(ranks, self.documents[known], -places if descending else places)
            self._ranks[descending] = ranks
        return self._ranks[descending]

    def _settle_month_names(self) -> list[str]:
        """Read the names with several meanings in the locales that know most of the others."""
        unclear = np.flatnonzero(self._kinds == CellKind.UNCLEAR_MONTH).tolist()
        dates = np.flatnonzero(self._kinds == CellKind.DATE) if unclear else np.empty(0, int)
        sample = dates[:: len(dates) // _DATES_THAT_VOTE + 1].tolist()
        votes = Counter(tag for at in sample for tag in locales_of(self.value(at)))
        locales = [tag for tag, count in votes.items() if count == max(votes.values())]
        for at in unclear:
            _, self._kinds[at], self.readings[at] = cell(self.value(at), locales)
        return locales

    def _read_years_as_dates(self) -> None:
        """Catalogues mix `1987` with `1987-03-05`."""
        numbers = self._kinds == CellKind.NUMBER
        years = self.readings[numbers, 0].real
        are_years = ((years >= 1000) & (years < 3000) & (years == years.round())).all()
        if are_years and (self._kinds == CellKind.DATE).any():
            starts = (years - 1970).astype(int).astype("datetime64[Y]").astype("datetime64[s]")
            self._kinds[numbers], self.readings[numbers] = (
                CellKind.DATE,
                starts.astype(int)[:, None],
            )

    def _commonest_kind(self) -> CellKind:
        counts = np.bincount(self._kinds, minlength=len(CellKind))
        if 2 * counts[CellKind.DATE] >= len(self._kinds):
            return CellKind.DATE
        if 2 * counts[CellKind.NUMBER] >= len(self._kinds) and not counts[CellKind.CODE]:
            return CellKind.NUMBER
        return CellKind.TEXT


def _places(keys: Rows) -> Ints:
    return np.unique(keys, return_inverse=True)[1]


def _alphabetical(text: str) -> tuple[str, str]:
    """Case and accents decide only between texts that are otherwise equal."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(one for one in letters if not unicodedata.combining(one)), text
