"""Load a version of a vocabulary: compare it, ask before any loss, and write it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import field, replace

from kosgraph.blocks import Block, Table, facts as shown
from kosgraph.errors import counted, listed, require_confirmation
from kosgraph.graph.catalog import Entry
from kosgraph.graph.connection import Graph
from kosgraph.indexing.mappings import draw_matches
from kosgraph.indexing.vocabularies import drop_vocabulary, follow_vocabulary
from kosgraph.loaders.vocabulary.exclusions import exclusions_are_written, write_exclusions
from kosgraph.loaders.vocabulary.version import Version, with_retired
from kosgraph.loaders.vocabulary.writing import (
    create_vocabulary,
    delete_spare_blocks,
    update_vocabulary,
)
from kosgraph.ontology import facts, rdf, table
from kosgraph.ontology.exclusions import rules_of, waiting_rules
from kosgraph.ontology.facts import Fact, Facts
from kosgraph.ontology.thesaurus import Thesaurus
from kosgraph.ontology.thesaurus_building import thesaurus_of_facts
from kosgraph.records import Record
from kosgraph.store.thesauri import thesaurus_of_stored
from kosgraph.store.vocabularies import stored_source, stored_vocabulary


class VocabularyChange(Record):
    """The report of a vocabulary load.

    Attributes:
        concepts: The number of live (not deprecated) concepts afterwards.
        added: Concepts that became live.
        changed: Live concepts whose labels, notes or links changed.
        retired: Concepts that were live and no longer are.
        deprecated: All deprecated concepts afterwards.
        unchanged: Whether the vocabulary already had exactly these triples.
        subjects_moved: Documents' subjects that are now linked to other concepts.
        overwritten: The edits made in Cypher that the load undoes.
        dropped: The properties that are lost because a table has no column for them.
        repairs: How often each kind of fault in the files was repaired.
        imports: The `owl:imports` that were not followed.
        waiting_exclusions: Excluded texts that are not labels in this version.
    """

    vocabulary: str
    concepts: int
    languages: tuple[str, ...] = ()
    added: int = 0
    changed: int = 0
    retired: int = 0
    deprecated: int = 0
    triples: int = 0
    unchanged: bool = False
    dry_run: bool = False
    subjects_moved: int = 0
    overwritten: tuple[str, ...] = ()
    dropped: tuple[str, ...] = ()
    repairs: dict[str, int] = field(default_factory=dict)
    imports: tuple[str, ...] = ()
    waiting_exclusions: tuple[str, ...] = ()

    def blocks(self) -> Iterable[Block]:
        has = "would have" if self.dry_run else "has"
        state = f"The vocabulary {self.vocabulary} {has} {counted(self.concepts, 'concept')}."
        yield f"No changes. {state}" if self.unchanged else state
        figures = {
            "languages": self.languages,
            "added": self.added,
            "changed": self.changed,
            "retired": self.retired,
            "kept as deprecated": self.deprecated,
            "triples": self.triples,
            "subjects moved": self.subjects_moved,
            "dropped, no column": listed(self.dropped, 10),
            "exclusions kept, label absent": listed(self.waiting_exclusions, 10),
            **self.repairs,
        }
        yield shown({name: value for name, value in figures.items() if value})
        yield Table(["edits in Cypher that are overwritten"], [[e] for e in self.overwritten[:20]])
        if self.imports:
            yield f"Not fetched: {listed(self.imports)}. To load one, name a copy as one more file."


def load_version(
    graph: Graph, name: str, version: Version, *, dry_run: bool, confirm: bool
) -> VocabularyChange:
    with graph.lock("Vocabulary", name) as catalog:
        before = None
        if entry := catalog.find("Vocabulary", name):
            change, before = _update(graph, entry, version, dry_run=dry_run, confirm=confirm)
        else:
            change = _compare(name, version, set(), version.facts)
        if dry_run:
            return replace(change, dry_run=True)
        if not entry:
            if ("Vocabulary", name) in catalog.entries:
                drop_vocabulary(graph, name)  # left by an interrupted load or drop
            create_vocabulary(graph, name, version)
        version.facts.clear()  # frees memory for indexing
        delete_spare_blocks(graph, name)
        draw_matches(graph, name)
        return replace(change, subjects_moved=follow_vocabulary(graph, name, before))


def _update(
    graph: Graph, entry: Entry, version: Version, *, dry_run: bool, confirm: bool
) -> tuple[VocabularyChange, Thesaurus | None]:
    """Also returns the former version, if corpora or exclusions depend on it."""
    name, stored = entry.name, stored_vocabulary(graph, entry.name)
    old, new = stored.facts, with_retired(version.facts, stored.facts)
    change = _compare(name, version, old, new)
    if old == new:
        same_source = entry.properties.get("digest") == version.properties["digest"]
        change = replace(change, unchanged=same_source)
    else:
        change = replace(change, overwritten=_overwritten(graph, entry, old, new))
    if not change.unchanged and version.only_tables:
        change = replace(change, dropped=_beyond_a_table(graph, entry))
    in_use = stored.rules or stored.flagged or graph.probe().corpora_indexed_by("Vocabulary", name)
    before = thesaurus_of_stored(name, stored) if in_use else None
    rules = rules_of(before) if before else set()
    after = thesaurus_of_facts(name, new) if rules else None
    if after:
        waiting = {rule.text for rule in waiting_rules(after, rules)}
        change = replace(change, waiting_exclusions=tuple(sorted(waiting)))
    if dry_run:
        return change, before
    if loss := _loss(change):
        require_confirmation(confirm, loss)
    # The update may delete labels whose flag was edited in Cypher, so those become rules first.
    if before and not exclusions_are_written(stored, before):
        write_exclusions(graph, before, rules)
    if stored.unfinished or not change.unchanged:
        update_vocabulary(graph, name, version, stored, new)
        if after:
            write_exclusions(graph, after, rules)
    return change, before


def _compare(name: str, version: Version, old: Facts, new: Facts) -> VocabularyChange:
    before, after = facts.live_concepts(old), facts.live_concepts(new)
    touched = {fact[0] for fact in old ^ new} if old else set()
    repairs = Counter(repair.what for repair in version.repairs)
    return VocabularyChange(
        name,
        len(after),
        tuple(facts.languages_of(version.facts)),
        added=len(after - before),
        changed=len(touched & before & after),
        retired=len(before - after),
        deprecated=len(facts.having(new, facts.DEPRECATED)),
        triples=version.triples,
        repairs={what: n for what, n in sorted(repairs.items()) if what != rdf.IMPORT_IGNORED},
        imports=tuple(sorted({r.written for r in version.repairs if r.what == rdf.IMPORT_IGNORED})),
    )


def _overwritten(graph: Graph, entry: Entry, old: Facts, new: Facts) -> tuple[str, ...]:
    """Describe the edits made since the last load that the new version would undo."""
    retired = facts.having(old, facts.RETIRED)
    held = facts.without(old, retired)
    if facts.fingerprint(held) == entry.properties.get("fingerprint"):
        return ()
    loaded = facts.without(stored_source(graph, entry).facts(), retired)
    written = held - loaded - facts.current(new)
    deleted = (loaded - held) & new
    edits = [(fact, "added") for fact in written] + [(fact, "deleted") for fact in deleted]
    return tuple(f"{how} {_described(fact)}" for fact, how in sorted(edits))


def _beyond_a_table(graph: Graph, entry: Entry) -> tuple[str, ...]:
    predicates = stored_source(graph, entry).triples.pairs.keys() - table.PREDICATES
    return tuple(sorted(set(map(rdf.local_name, predicates))))


def _described(fact: Fact) -> str:
    uri, kind, value, lang = fact
    if kind in facts.NODES:
        return f"the {kind.lower()} <{uri}>"
    what = f"{kind} label" if kind in facts.LABELS else kind
    return " ".join(filter(None, [what, value and rdf.literal(value[:80], lang), f"of <{uri}>"]))


def _loss(change: VocabularyChange) -> str:
    losses = []
    before = change.concepts - change.added + change.retired
    if 2 * change.retired > before:
        losses.append(f"retires {change.retired:,} of the {before:,} concepts")
    if change.dropped:
        losses.append(f"drops every statement of {listed(change.dropped, 10)}")
    if edits := change.overwritten:
        losses.append(f"overwrites edits made in Cypher: {listed(edits)}")
    return f"Loading this into {change.vocabulary} {' and '.join(losses)}." if losses else ""
