"""Endpoints for browsing, checking and auditing vocabularies."""

from dataclasses import replace
from itertools import groupby, islice
from typing import Annotated

from fastapi import Query
from pydantic import Field

from kosgraph.indexing.changes.exclusions import Exclusion
from kosgraph.ontology.checks import CheckReport
from kosgraph.ontology.diff import VocabularyDiff
from kosgraph.queries.audit.links import LinkRecovery
from kosgraph.queries.audit.report import Audit
from kosgraph.queries.browsing.results import Branch, ConceptDetails, FoundConcepts, Similarity
from kosgraph.records import Results
from kosgraph.service.api.vocabulary import VocabularySummary
from kosgraph.service.http import fields, limits
from kosgraph.service.http.concurrency import REPORT
from kosgraph.service.http.fields import RequestModel
from kosgraph.service.http.routing import Kg, Router

MAX_DEPTH = 10

router = Router(prefix="/api/vocabularies", tags=["Vocabularies"])

ConceptText = Annotated[fields.Phrase, Field(description="A URI, a label or a notation.")]


class TreePage(Results[Branch]):
    """One page of a hierarchy, in display order. `total` is the number of rows on all pages."""

    total: int


class LabelsRequest(RequestModel):
    lang: fields.LabelLanguage = None


class ConceptRequest(LabelsRequest):
    concept: ConceptText = Field(examples=["gold"])


class FindRequest(LabelsRequest):
    query: fields.Phrase = Field(examples=["gol"], description="A label, or part of one.")
    k: fields.K = 10
    deprecated: bool = Field(False, description="Include deprecated concepts.")


class TreeRequest(LabelsRequest):
    concept: ConceptText | None = None
    depth: int = Field(2, ge=1, le=MAX_DEPTH, description="How many levels to return.")
    k: fields.K = limits.MAX_K
    offset: int = Field(0, ge=0, description="How many rows to skip.")


class SimilarityRequest(LabelsRequest):
    a: ConceptText
    b: ConceptText


class CheckRequest(LabelsRequest):
    k: fields.K = Field(100, description="How many findings to list for each check.")


class AuditRequest(LabelsRequest):
    corpus: fields.Phrase
    k: fields.Count = Field(20, description="How many findings of each kind to return.")


@router.answer("GET", "")
def vocabularies(kg: Kg) -> Results[VocabularySummary]:
    """List the vocabularies."""
    return kg.vocabularies()


@router.answer("GET", "/{vocab}")
def vocabulary_summary(kg: Kg, vocab: str) -> VocabularySummary:
    """Get the statistics of a vocabulary."""
    return kg.vocabulary(vocab).summary()


@router.answer("GET", "/{vocab}/concept")
def concept(kg: Kg, vocab: str, params: Annotated[ConceptRequest, Query()]) -> ConceptDetails:
    """Get a concept's labels, notes and links."""
    return kg.vocabulary(vocab).show(**params.model_dump())


@router.answer("GET", "/{vocab}/find")
def find(kg: Kg, vocab: str, params: Annotated[FindRequest, Query()]) -> FoundConcepts:
    """Find concepts by a label in any language, allowing for typing errors."""
    return kg.vocabulary(vocab).find(**params.model_dump())


@router.answer("GET", "/{vocab}/tree")
def tree(kg: Kg, vocab: str, params: Annotated[TreeRequest, Query()]) -> TreePage:
    """Get the hierarchy, from the top or below a concept."""
    whole = kg.vocabulary(vocab).tree(params.concept, depth=params.depth, lang=params.lang)
    return TreePage(whole[params.offset : params.offset + params.k], len(whole))


@router.answer("GET", "/{vocab}/similarity")
def similarity(kg: Kg, vocab: str, params: Annotated[SimilarityRequest, Query()]) -> Similarity:
    """Measure how close two concepts are in the hierarchy."""
    return kg.vocabulary(vocab).similarity(**params.model_dump())


@router.answer("GET", "/{vocab}/exclusions")
def exclusions(kg: Kg, vocab: str) -> Results[Exclusion]:
    """List the labels that are excluded from matching text."""
    return kg.vocabulary(vocab).exclude()


@router.answer("GET", "/{vocab}/check", REPORT)
def check(kg: Kg, vocab: str, params: Annotated[CheckRequest, Query()]) -> CheckReport:
    """Check a vocabulary's labels, links and schemes."""
    report = kg.vocabulary(vocab).check(lang=params.lang)
    groups = groupby(report.findings, lambda finding: finding.check)
    findings = tuple(finding for _, group in groups for finding in islice(group, params.k))
    return replace(report, findings=findings)


@router.answer("GET", "/{vocab}/diff", REPORT)
def diff(kg: Kg, vocab: str, new: fields.Phrase) -> VocabularyDiff:
    """Compare this vocabulary with the loaded vocabulary `new`."""
    return kg.vocabulary(vocab).diff(kg.vocabulary(new))


@router.answer("GET", "/{vocab}/audit", REPORT)
def audit(kg: Kg, vocab: str, params: Annotated[AuditRequest, Query()]) -> Audit:
    """Report how well a vocabulary fits a corpus, and propose concepts and links."""
    return kg.corpus(params.corpus).audit(vocab, params.k, lang=params.lang)


@router.answer("GET", "/{vocab}/eval/links", REPORT)
def evaluate_links(
    kg: Kg, vocab: str, corpus: fields.Phrase, seed: fields.Seed = 0
) -> Results[LinkRecovery]:
    """Hide a tenth of the links, and count how many the audit proposes again."""
    return kg.corpus(corpus).evaluate_links(vocab, seed=seed)
