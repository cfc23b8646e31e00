"""Assemble the audit report, and export its proposals as SKOS."""

import os
from collections.abc import Iterable, Iterator, Sequence

from kosgraph.blocks import Block, facts
from kosgraph.errors import InputError, listed, require_positive
from kosgraph.exports import replacing
from kosgraph.queries.audit import coverage
from kosgraph.queries.audit.gaps import CandidateTerm, gaps
from kosgraph.queries.audit.greedy_labels import GreedyLabel, greedy_labels
from kosgraph.queries.audit.links import LinkProposal, propose
from kosgraph.queries.audit.siblings import LooseGroup, loose_groups
from kosgraph.queries.audit.usage import AuditedConcept, ConceptUsage
from kosgraph.records import Record, table_of


class Audit(Record):
    """How well a vocabulary fits a corpus.

    Attributes:
        concepts: The number of concepts that are not deprecated.
        languages: The coverage of each language of the corpus.
        branches: The coverage of the largest branches.
        unused: All concepts that occur in no document.
        unnamed_terms: Frequent, specific words that are not the label of any concept.
        unnamed_phrases: The same for phrases of two or three words.
        broader: Proposed broader links.
        related: Proposed related links.
        loose_groups: The groups of siblings with the lowest cohesion.
        greedy_labels: Labels that probably match words with another meaning.
    """

    vocabulary: str
    corpus: str
    concepts: int
    languages: tuple[coverage.LanguageCoverage, ...]
    branches: tuple[coverage.BranchCoverage, ...]
    unused: tuple[AuditedConcept, ...]
    unnamed_terms: tuple[CandidateTerm, ...]
    unnamed_phrases: tuple[CandidateTerm, ...]
    broader: tuple[LinkProposal, ...]
    related: tuple[LinkProposal, ...]
    loose_groups: tuple[LooseGroup, ...]
    greedy_labels: tuple[GreedyLabel, ...]

    def blocks(self) -> Iterable[Block]:
        used = self.concepts - len(self.unused)
        in_use = f"{used:,} of {self.concepts:,} of {self.vocabulary}, in {self.corpus}"
        yield facts({"concepts used": in_use, "unused": listed(self.unused, 10)})
        link = "concept", "other", "documents", "shared", "index", "reverse", "examples"
        yield from _section("Coverage by language", self.languages)
        yield from _section("Coverage by branch", self.branches)
        yield from _section("Words missing from the vocabulary", self.unnamed_terms)
        yield from _section("Phrases missing from the vocabulary", self.unnamed_phrases)
        yield from _section("Proposed broader links", self.broader, *link)
        yield from _section("Proposed related links", self.related, *link)
        group = "parent", "ssa", "ssv", "least_fitting", "documents", "examples"
        yield from _section("Siblings with low cohesion", self.loose_groups, *group)
        yield from _section("Labels that match too often", self.greedy_labels)
        if self.greedy_labels:
            yield "`vocab exclude` stops a label from matching, or with `--form` one of its forms."

    def to_skos(self, file: str | os.PathLike[str]) -> None:
        """Write the proposed links and concepts as Turtle, each with a note on its evidence.

        Args:
            file: The path of the file to write.
        """
        from urllib.parse import quote

        from rdflib import RDF, SKOS, Graph, Literal, URIRef

        graph = Graph()
        for kind, proposals in (("broader", self.broader), ("related", self.related)):
            for link in proposals:
                concept = URIRef(link.concept.uri)
                note = (
                    f"Proposed: {link.concept} has the {kind} concept {link.other}, which is in "
                    f"{link.shared} of its {link.documents} documents in {self.corpus}."
                )
                graph.add((concept, SKOS[kind], URIRef(link.other.uri)))
                graph.add((concept, SKOS.editorialNote, Literal(note, lang="en")))
        for gap in (*self.unnamed_terms, *self.unnamed_phrases):
            concept = URIRef(f"urn:kosgraph:proposed:{gap.lang}:{quote(gap.text)}")
            note = f"Proposed: it occurs in {gap.documents} documents of {self.corpus}."
            graph.add((concept, RDF.type, SKOS.Concept))
            graph.add((concept, SKOS.prefLabel, Literal(gap.text, lang=gap.lang)))
            graph.add((concept, SKOS.editorialNote, Literal(note, lang="en")))
            if gap.closest:
                graph.add((concept, SKOS.related, URIRef(gap.closest.uri)))
        with replacing(file) as draft:
            graph.serialize(draft, format="turtle")


def audit(usage: ConceptUsage, k: int) -> Audit:
    require_positive(k=k)
    if not usage.snapshot.ids:
        raise InputError(f"The corpus {usage.snapshot.corpus} has no documents to audit against.")
    return Audit(
        usage.thesaurus.name,
        usage.snapshot.corpus,
        int(usage.live.sum()),
        coverage.by_language(usage),
        coverage.by_branch(usage, k),
        coverage.unused(usage),
        *gaps(usage, k),
        propose(usage, "broader", k),
        propose(usage, "related", k),
        loose_groups(usage, k),
        greedy_labels(usage, k),
    )


def _section(title: str, findings: Sequence[Record], *columns: str) -> Iterator[Block]:
    yield title if findings else f"{title}: none."
    yield table_of(findings, *columns)
