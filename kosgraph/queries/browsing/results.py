"""The results of browsing a vocabulary."""

from collections.abc import Iterable

from kosgraph.blocks import Block, Table, facts
from kosgraph.records import Record, Results, table_of

_LONGEST_PATH_SHOWN = 12
_DEEPEST_INDENT = 30


class ConceptName(Record):
    """A concept with the label to show for it.

    Attributes:
        lang: The label's language. It differs from the requested one if that has no label.
    """

    uri: str
    label: str
    lang: str


class ConceptText(Record):
    """A label or a note.

    Attributes:
        lang: Its language tag, or an empty string.
        kind: `pref`, `alt` or `hidden` for a label. The SKOS name for a note, such as `scopeNote`.
        excluded: Whether the label is excluded from matching text.
    """

    text: str
    lang: str
    kind: str
    excluded: bool = False


class ConceptMapping(Record):
    """A link to a concept of another vocabulary.

    Attributes:
        kind: The SKOS property, such as `exactMatch`.
    """

    kind: str
    uri: str


class ConceptDetails(ConceptName):
    """A concept with its labels, notes, links and use.

    Attributes:
        retired: Whether only an earlier version of the vocabulary had the concept.
        paths: Up to 20 paths from a top concept down to this concept, the shortest first.
        schemes: The names of its concept schemes.
        collections: The names of the collections that contain it.
        mentioned_in: The number of documents that mention it.
        subject_of: The number of documents that have it as a subject.
    """

    notation: str | None
    deprecated: bool
    retired: bool
    labels: tuple[ConceptText, ...]
    notes: tuple[ConceptText, ...]
    parents: tuple[ConceptName, ...]
    children: tuple[ConceptName, ...]
    related: tuple[ConceptName, ...]
    replaced_by: tuple[ConceptName, ...]
    paths: tuple[tuple[ConceptName, ...], ...]
    mappings: tuple[ConceptMapping, ...]
    schemes: tuple[str, ...]
    collections: tuple[str, ...]
    mentioned_in: int
    subject_of: int

    def blocks(self) -> Iterable[Block]:
        state = "retired" if self.retired else "deprecated" if self.deprecated else ""
        yield f"{self.label} ({self.lang})" if self.lang else self.label
        yield facts(
            {
                "uri": self.uri,
                "notation": self.notation,
                "state": state,
                "replaced by": _labels(self.replaced_by),
                "paths": "\n".join(_path(path) for path in self.paths if len(path) > 1),
                "narrower": _labels(self.children),
                "related": _labels(self.related),
                "mappings": "\n".join(f"{one.kind} {one.uri}" for one in self.mappings),
                "schemes": self.schemes,
                "collections": self.collections,
                "documents that mention it": self.mentioned_in or None,
                "documents about it": self.subject_of or None,
            }
        )
        rows = [
            (one.kind + ", excluded" * one.excluded, one.lang, one.text)
            for one in self.labels + self.notes
        ]
        yield Table(("kind", "lang", "text"), rows)


class FoundConcept(ConceptName):
    """A concept that matches a query.

    Attributes:
        score: From 0 to 1, where 1 is an exact match.
        matched: The label, URI or notation that matched.
        matched_lang: The language of `matched`.
        exact: Whether `matched` equals the query, ignoring case and punctuation.
    """

    score: float
    matched: str
    matched_lang: str
    exact: bool
    notation: str | None
    deprecated: bool


class FoundConcepts(Results[FoundConcept]):
    """The concepts that match a query, the best first."""

    def blocks(self) -> Iterable[Block]:
        columns = "score", "label", "lang", "matched", "uri"
        yield table_of(self.results, *columns) if self.results else "No concept has such a label."


class Branch(ConceptName):
    """One concept in a tree.

    Attributes:
        depth: Its level in the tree, starting at 1.
        parent: The URI of the concept that it is listed under, or None for a top concept.
        children: The number of its narrower concepts, whether or not they are listed.
    """

    depth: int
    parent: str | None
    children: int
    notation: str | None


class Tree(Results[Branch]):
    """A part of the hierarchy in depth-first order: each branch follows its parent."""

    def blocks(self) -> Iterable[Block]:
        lines = []
        for branch, after in zip(self.results, [*self.results[1:], None], strict=False):
            folded = branch.children and not (after and after.depth > branch.depth)
            indent = "│ " * min(branch.depth - 1, _DEEPEST_INDENT)
            lines.append(f"{indent}{branch.label}" + (f" (+{branch.children:,})" if folded else ""))
        yield "\n".join(lines) or "There are no narrower concepts."


class Similarity(Record):
    """How close two concepts are in the hierarchy.

    Attributes:
        wu_palmer: The Wu–Palmer similarity, from 0 to 1.
        path: The path similarity, 1 / (1 + distance).
        distance: The number of links on the shortest path through a common ancestor.
        ancestor: The best common ancestor. If there is none, both similarities are 0.
    """

    a: ConceptName
    b: ConceptName
    wu_palmer: float
    path: float
    distance: int | None
    ancestor: ConceptName | None

    def blocks(self) -> Iterable[Block]:
        yield f"{self.a.label} and {self.b.label}"
        yield facts(
            {
                "Wu–Palmer": self.wu_palmer,
                "path": self.path,
                "links between": self.distance,
                "common ancestor": self.ancestor.label if self.ancestor else "none",
            }
        )


def _labels(concepts: Iterable[ConceptName]) -> str:
    return "; ".join(concept.label for concept in concepts)


def _path(path: tuple[ConceptName, ...]) -> str:
    labels = [step.label for step in path]
    if len(labels) > _LONGEST_PATH_SHOWN:
        labels[3:-3] = [f"({len(labels) - 6:,} more)"]
    return " › ".join(labels)
