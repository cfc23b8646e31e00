"""Endpoints for subject suggestion."""

from pydantic import Field

from kosgraph.queries.subjects.evaluation import SubjectEvaluation
from kosgraph.queries.subjects.suggestions import SuggestionBatch, Suggestions
from kosgraph.service.http import fields, limits
from kosgraph.service.http.concurrency import REPORT
from kosgraph.service.http.corpora import InputDocument
from kosgraph.service.http.fields import RequestModel
from kosgraph.service.http.routing import Kg, Router

router = Router(prefix="/api/vocabularies/{vocab}", tags=["Subject suggestion"])


class SuggesterRequest(RequestModel):
    corpus: fields.Phrase | None = Field(None, exclude=True, description="The training corpus.")
    lang: fields.TextLanguage = None
    threshold: fields.Share = Field(0.0, description="The lowest score to return.")


class SuggestOptionsRequest(SuggesterRequest):
    k: fields.K = 10
    under: fields.Phrases = Field([], description="Suggest only concepts in these branches.")
    exclude: fields.Phrases = Field([], description="Omit the concepts in these branches.")
    label_lang: fields.LabelLanguage = None


class SuggestRequest(SuggestOptionsRequest):
    text: fields.Text = Field(examples=["Drought ruins the wheat harvest"])
    evidence: bool = True


class SuggestBatchRequest(SuggestOptionsRequest):
    texts: fields.Texts
    evidence: bool = False


class EvaluateSubjectsRequest(SuggesterRequest):
    """`test` is the test set. Without it, the share `holdout` of the corpus is the test set."""

    test: fields.Batch[InputDocument] | None = None
    holdout: fields.Share | None = None


@router.answer("POST", "/suggest")
def suggest(kg: Kg, vocab: str, params: SuggestRequest) -> Suggestions:
    """Suggest subjects for a text, each with its evidence."""
    return kg.suggester(vocab, params.corpus).suggest(**params.model_dump())


@router.answer("POST", "/suggest-batch")
def suggest_batch(kg: Kg, vocab: str, params: SuggestBatchRequest) -> SuggestionBatch:
    """Suggest subjects for several texts."""
    limits.check_results(len(params.texts), params.k, params.evidence)
    return kg.suggester(vocab, params.corpus).suggest_batch(**params.model_dump())


@router.answer("POST", "/eval/subjects", REPORT)
def evaluate_subjects(kg: Kg, vocab: str, params: EvaluateSubjectsRequest) -> SubjectEvaluation:
    """Evaluate suggestions against documents with known subjects."""
    return kg.suggester(vocab, params.corpus).evaluate(**params.model_dump())
