"""Dictionaries in Neo4j: tables of translations, with one compressed block for each column.

Blocks belong to one `version` of a dictionary, so a new one is written beside the old one and
takes its place in a single commit.
"""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import TypeAlias

from kosgraph.errors import DatabaseError
from kosgraph.graph.catalog import Catalog, Entry
from kosgraph.graph.connection import Graph
from kosgraph.store.patterns import DICTIONARY

# A column for each language, the headwords' first. Cells in the same row translate each other.
# A cell is empty, or has texts with a tab between them.
TranslationTable: TypeAlias = dict[str, list[str]]

_COMPRESSION_LEVEL = 3

_BLOCKS = f"""
{DICTIONARY} MATCH (d)<-[:IN_DICTIONARY]-(b:DictionaryBlock)
WHERE b.version = $version AND b.lang IN $languages
RETURN b.number, b.lang, b.texts ORDER BY b.number, b.column
"""


@dataclass(frozen=True)
class Dictionary:
    """A dictionary as of one probe. Only `tables` and `pairs` read from the graph."""

    graph: Graph = field(repr=False, compare=False)
    entry: Entry = field(repr=False)

    @property
    def name(self) -> str:
        return self.entry.name

    @property
    def fingerprint(self) -> str:
        """Changes with the content, and never returns to an earlier value."""
        return self.entry.stamp

    @property
    def languages(self) -> tuple[str, ...]:
        """Primary subtags."""
        return tuple(self.entry.properties["languages"])

    def size(self, a: str, b: str) -> int:
        """The number of pairs between two languages, which is the same in both directions."""
        languages = self.languages
        if a == b or a not in languages or b not in languages:
            return 0
        sizes: list[int] = self.entry.properties["sizes"]
        return sizes[languages.index(a) * len(languages) + languages.index(b)]

    def pairs(self, source: str, target: str) -> tuple[list[str], list[str]]:
        """Texts and their translations, in the files' order.

        Files with headwords in `source` come first. A pair that is in two files comes twice.
        """
        sources: list[str] = []
        targets: list[str] = []
        tables = self.tables([source, target]) if self.size(source, target) else []
        for table in sorted(tables, key=lambda table: next(iter(table)) != source):
            if len(table) == 2:
                left, right = _paired(table[source], table[target])
                sources += left
                targets += right
        return sources, targets

    def tables(self, languages: Sequence[str]) -> list[TranslationTable]:
        """The columns in these languages. If a load has replaced them, they are the new ones."""
        version = self.entry.properties["version"]
        blocks = self.graph.read(
            _BLOCKS, dictionary=self.name, version=version, languages=list(languages)
        )
        now = self.graph.probe().find("Dictionary", self.name)
        if now is None:
            return []
        if now.properties["version"] != version:
            return Dictionary(self.graph, now).tables(languages)
        if not blocks and set(languages) & set(self.languages):
            raise DatabaseError(f"The dictionary {self.name} has lost its entries. Load it again.")
        tables: dict[int, TranslationTable] = {}
        for number, language, texts in blocks:
            tables.setdefault(number, {})[language] = zlib.decompress(texts).decode().split("\n")
        return list(tables.values())


def dictionary(graph: Graph, catalog: Catalog, name: str) -> Dictionary:
    return Dictionary(graph, catalog.get("Dictionary", name))


def dictionaries_of(graph: Graph, catalog: Catalog, corpus: str) -> list[Dictionary]:
    """The dictionaries that a corpus is indexed by."""
    names = catalog.get("Corpus", corpus).indexed_by("Dictionary")
    return [dictionary(graph, catalog, name) for name in names if catalog.find("Dictionary", name)]


def packed_column(cells: Iterable[str]) -> bytes:
    return zlib.compress("\n".join(cells).encode(), _COMPRESSION_LEVEL)


def _paired(left: list[str], right: list[str]) -> tuple[list[str], list[str]]:
    if all(left) and all(right) and "\t" not in "".join(left + right):
        return left, right
    rows = (row for row in zip(left, right, strict=True) if all(row))
    pairs = [pair for one, other in rows for pair in product(one.split("\t"), other.split("\t"))]
    return [pair[0] for pair in pairs], [pair[1] for pair in pairs]
