"""Vocabularies: browsing them, and the reports on them."""

from dataclasses import dataclass, replace
from itertools import groupby, islice
from typing import Annotated

from fastapi import Query
from pydantic import Field

from kosgraph.indexing.changes.exclusions import Exclusion
from kosgraph.ontology.checks import CheckReport
from kosgraph.ontology.diff import VocabularyDiff
from kosgraph.queries.audit.links import Recovery
from kosgraph.queries.audit.report import Audit
from kosgraph.queries.browsing.results import Branch, ConceptDetails, FoundConcepts, Similarity
from kosgraph.records import Results
from kosgraph.service.api.vocabulary import VocabularySummary
from kosgraph.service.http.limits import MAX_K, Few, K, Language, Phrase, RequestModel, Seed
from kosgraph.service.http.routing import REPORT, Kg, Router

MAX_DEPTH = 10

router = Router(prefix="/api/vocabularies", tags=["Vocabularies"])

ConceptText = Annotated[Phrase, Field(description="A URI, a label or a notation.")]


@dataclass(frozen=True)
class TreePage(Results[Branch]):
    """Some of `total` branches, in reading order."""

    total: int


class Labelled(RequestModel):
    lang: Language | None = Field(None, description="The language of the labels shown.")


class OneConcept(Labelled):
    concept: ConceptText = Field(examples=["gold"])


class FindRequest(Labelled):
    query: Phrase = Field(examples=["gol"])
    k: K = 10
    deprecated: bool = False


class Branches(Labelled):
    concept: ConceptText | None = None
    depth: int = Field(2, ge=1, le=MAX_DEPTH)
    k: K = MAX_K
    offset: int = Field(0, ge=0)


class TwoConcepts(Labelled):
    a: ConceptText
    b: ConceptText


class Checking(Labelled):
    k: K = Field(100, description="Findings for each check. The summary counts them all.")


class Auditing(Labelled):
    corpus: Phrase
    k: Few = 20


@router.answer("GET", "")
def vocabularies(kg: Kg) -> Results[VocabularySummary]:
    """List the vocabularies."""
    return kg.vocabularies()


@router.answer("GET", "/{vocab}")
def vocabulary_summary(kg: Kg, vocab: str) -> VocabularySummary:
    """What a vocabulary holds, in figures."""
    return kg.vocabulary(vocab).summary()


@router.answer("GET", "/{vocab}/concept")
def concept(kg: Kg, vocab: str, asked: Annotated[OneConcept, Query()]) -> ConceptDetails:
    """A concept's labels, notes and links."""
    return kg.vocabulary(vocab).show(**asked.model_dump())


@router.answer("GET", "/{vocab}/find")
def find(kg: Kg, vocab: str, asked: Annotated[FindRequest, Query()]) -> FoundConcepts:
    """Find concepts by a label in any language, despite typing errors."""
    return kg.vocabulary(vocab).find(**asked.model_dump())


@router.answer("GET", "/{vocab}/tree")
def tree(kg: Kg, vocab: str, asked: Annotated[Branches, Query()]) -> TreePage:
    """The hierarchy, from its top or below a concept."""
    whole = kg.vocabulary(vocab).tree(asked.concept, depth=asked.depth, lang=asked.lang)
    return TreePage(whole[asked.offset : asked.offset + asked.k], len(whole))


@router.answer("GET", "/{vocab}/similarity")
def similarity(kg: Kg, vocab: str, asked: Annotated[TwoConcepts, Query()]) -> Similarity:
    """How close two concepts stand in the hierarchy."""
    return kg.vocabulary(vocab).similarity(**asked.model_dump())


@router.answer("GET", "/{vocab}/exclusions")
def exclusions(kg: Kg, vocab: str) -> Results[Exclusion]:
    """The labels that are kept from matching text."""
    return kg.vocabulary(vocab).exclude()


@router.answer("GET", "/{vocab}/check", REPORT)
def check(kg: Kg, vocab: str, asked: Annotated[Checking, Query()]) -> CheckReport:
    """Check a vocabulary's labels, links and schemes."""
    report = kg.vocabulary(vocab).check(lang=asked.lang)
    groups = groupby(report.findings, lambda finding: finding.check)
    return replace(report, findings=tuple(f for _, group in groups for f in islice(group, asked.k)))


@router.answer("GET", "/{vocab}/diff", REPORT)
def diff(kg: Kg, vocab: str, new: Phrase) -> VocabularyDiff:
    """How the loaded vocabulary `new` differs from this one."""
    return kg.vocabulary(vocab).diff(kg.vocabulary(new))


@router.answer("GET", "/{vocab}/audit", REPORT)
def audit(kg: Kg, vocab: str, asked: Annotated[Auditing, Query()]) -> Audit:
    """How a vocabulary fits a corpus."""
    return kg.corpus(asked.corpus).audit(vocab, asked.k, lang=asked.lang)


@router.answer("GET", "/{vocab}/eval/links", REPORT)
def evaluate_links(kg: Kg, vocab: str, corpus: Phrase, seed: Seed = 0) -> Results[Recovery]:
    """Hide a tenth of the links, and count those that the audit proposes again."""
    return kg.corpus(corpus).evaluate_links(vocab, seed=seed)
