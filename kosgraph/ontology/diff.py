"""How two versions of a vocabulary differ."""

from collections.abc import Iterable, Iterator

from kosgraph.blocks import Block, Table
from kosgraph.ontology import facts, rdf
from kosgraph.ontology.facts import Fact, Facts
from kosgraph.records import Record, table_of

KINDS = ("added", "removed", "deprecated", "relabelled", "moved", "edited")

_SHOWN_OF_A_KIND = 10


class Change(Record):
    """One change to one concept.

    Attributes:
        change: `added`, `removed`, `deprecated`, `relabelled`, `moved` or `edited`.
        detail: What changed, such as the old and the new parents.
        documents: The number of documents that mention the concept or have it as a subject.
            None if neither version is a loaded vocabulary.
    """

    change: str
    uri: str
    label: str
    detail: str
    documents: int | None = None


class VocabularyDiff(Record):
    """The differences between two versions. The first six fields contain concept URIs.

    Attributes:
        moved: The concepts whose parents changed.
        edited: The concepts whose notes, notation or other links changed.
        changes: Every change with its details, ordered by kind and URI.
    """

    added: tuple[str, ...]
    removed: tuple[str, ...]
    deprecated: tuple[str, ...]
    relabelled: tuple[str, ...]
    moved: tuple[str, ...]
    edited: tuple[str, ...]
    changes: tuple[Change, ...]

    def blocks(self) -> Iterable[Block]:
        if not self.changes:
            yield "No changes."
            return
        yield Table((), [(kind, len(getattr(self, kind))) for kind in KINDS])
        used = sorted(self.changes, key=lambda one: -(one.documents or 0))
        by_kind = ([one for one in used if one.change == kind] for kind in KINDS)
        shown = [one for changes in by_kind for one in changes[:_SHOWN_OF_A_KIND]]
        counted = ["documents"] if any(one.documents for one in shown) else []
        yield table_of(shown, "change", "label", "detail", *counted, "uri")
        if rest := len(self.changes) - len(shown):
            yield f"And {rest:,} more. Use --json or --output to see all changes."


def compare(old: Facts, new: Facts, lang: str | None = None) -> VocabularyDiff:
    changes = sorted(_changes(old, new, lang), key=lambda c: (KINDS.index(c.change), c.uri))
    uris = {kind: tuple(one.uri for one in changes if one.change == kind) for kind in KINDS}
    return VocabularyDiff(**uris, changes=tuple(changes))


def _changes(old: Facts, new: Facts, lang: str | None) -> Iterator[Change]:
    before, after = facts.live_concepts(old), facts.live_concepts(new)
    was, now = facts.by_resource(old), facts.by_resource(new)

    def name(uri: str) -> str:
        return facts.name_of(now.get(uri, ()), lang) or facts.name_of(was.get(uri, ()), lang) or uri

    def targets(stated: Iterable[Fact], link: str) -> str:
        return "; ".join(sorted(name(fact[2]) for fact in stated if fact[1] == link))

    for uri in after - before:
        parents = targets(now[uri], facts.BROADER)
        yield Change("added", uri, name(uri), parents and f"under {parents}")
    for uri in before - after:
        successors = targets(now.get(uri, ()), facts.REPLACED_BY)
        change = "deprecated" if (uri, facts.CONCEPT, "", "") in new else "removed"
        yield Change(change, uri, name(uri), successors and f"replaced by {successors}")
    for uri, stated in facts.by_resource(old ^ new).items():
        if uri not in before or uri not in after:
            continue
        kinds = {fact[1] for fact in stated}
        if labels := [fact for fact in stated if fact[1] in facts.LABELS]:
            labels.sort(key=lambda fact: (fact[3], facts.LABELS.index(fact[1]), fact in new, fact))
            edits = (f"{'+' if f in new else '−'}{f[1]} {rdf.literal(*f[2:])}" for f in labels)
            yield Change("relabelled", uri, name(uri), ", ".join(edits))
        if facts.BROADER in kinds:
            places = (targets(side[uri], facts.BROADER) or "the top" for side in (was, now))
            yield Change("moved", uri, name(uri), " → ".join(places))
        if others := kinds - {facts.BROADER, *facts.LABELS}:
            names = (kind.lower().replace("_", " ") if kind.isupper() else kind for kind in others)
            yield Change("edited", uri, name(uri), ", ".join(sorted(names)))
