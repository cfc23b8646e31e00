"""Endpoints for vector spaces, angles to concepts, and axes."""

from typing import Annotated, Literal

from fastapi import Query
from pydantic import Field

from kosgraph.queries.angles.comparison import Comparison
from kosgraph.queries.angles.coordinates import AngleMatrix, Angles
from kosgraph.queries.angles.exemplar_list import ExemplarList
from kosgraph.queries.qualities.axes import AxisDetails, AxisSummary
from kosgraph.queries.qualities.evaluation import AxisEvaluation
from kosgraph.queries.qualities.results import Scores
from kosgraph.queries.sets import choices
from kosgraph.queries.sets.vectors import WeightedSets
from kosgraph.records import Results
from kosgraph.service.api.space import SpaceSummary
from kosgraph.service.http import fields, limits
from kosgraph.service.http.concurrency import REPORT
from kosgraph.service.http.fields import RequestModel
from kosgraph.service.http.routing import Kg, Router

router = Router(prefix="/api", tags=["Spaces, angles and axes"])


class VocabularyRequest(RequestModel):
    vocab: fields.Phrase
    lang: fields.LabelLanguage = None


class AnglesRequest(VocabularyRequest):
    k: fields.K = 10
    concepts: fields.Phrases = Field([], description="Use these concepts, not the k closest.")


class TextAnglesRequest(AnglesRequest):
    text: fields.Text = Field(examples=["gold and silver"])


class DocumentAnglesRequest(AnglesRequest):
    corpus: fields.Phrase
    id: fields.Phrase


class CorpusAnglesRequest(VocabularyRequest):
    corpus: fields.Phrase
    concepts: list[fields.Phrase] = Field(min_length=1, max_length=limits.MAX_LIST)


class CompareSpacesRequest(RequestModel):
    """`other` is the second space. The documents of two `corpora` are paired by id.

    `pairs` lists pairs of texts, or pairs of document ids if `corpora` is given.
    """

    other: fields.Phrase
    vocab: fields.Phrase
    corpora: list[fields.Phrase] = Field([], max_length=2)
    pairs: fields.Batch[tuple[fields.Text, fields.Text]] | None = None
    k: fields.K = Field(10, description="How many concepts to list in `least_alike`.")


class WeightedSetsRequest(RequestModel):
    words: fields.Phrases
    distance: str = fields.one_of(choices.VECTOR_DISTANCES)


class AxesRequest(RequestModel):
    axes: fields.Phrases
    space: fields.Phrase | None = None


class ScoreTextsRequest(AxesRequest):
    texts: fields.Texts
    words: bool | None = Field(None, description="Score each word too. Default for one text.")


class LabelledText(RequestModel):
    text: fields.Text
    label: Literal["positive", "negative"]


class EvaluateAxisRequest(RequestModel):
    test: fields.Batch[LabelledText]
    space: fields.Phrase | None = None


class ScoreCorpusRequest(AxesRequest):
    corpus: fields.Phrase


@router.answer("GET", "/spaces")
def spaces(kg: Kg) -> Results[SpaceSummary]:
    """List the spaces."""
    return kg.spaces()


@router.answer("POST", "/spaces/{space}/angles")
def angles(kg: Kg, space: str, params: TextAnglesRequest) -> Angles:
    """Get the angles between a word or text and concepts."""
    return kg.space(space).angles(**params.model_dump())


@router.answer("GET", "/spaces/{space}/document-angles")
def document_angles(
    kg: Kg, space: str, params: Annotated[DocumentAnglesRequest, Query()]
) -> Angles:
    """Get the angles between a stored document and concepts."""
    return kg.space(space).document_angles(**params.model_dump())


@router.answer("POST", "/spaces/{space}/corpus-angles", REPORT)
def corpus_angles(kg: Kg, space: str, params: CorpusAnglesRequest) -> AngleMatrix:
    """Get the angles between every document of a corpus and the given concepts."""
    limits.check_listable(kg.corpus(params.corpus))
    return kg.space(space).angle_matrix(**params.model_dump())


@router.answer("GET", "/spaces/{space}/exemplars", REPORT)
def exemplars(kg: Kg, space: str, params: Annotated[VocabularyRequest, Query()]) -> ExemplarList:
    """List the exemplar that represents each concept in a space."""
    return kg.space(space).exemplars(**params.model_dump())


@router.answer("POST", "/spaces/{space}/compare", REPORT)
def compare_spaces(kg: Kg, space: str, params: CompareSpacesRequest) -> Comparison:
    """Compare the angles of equivalent texts in two spaces."""
    for corpus in () if params.pairs else params.corpora:
        limits.check_listable(kg.corpus(corpus))
    return kg.space(space).compare(**params.model_dump())


@router.answer("POST", "/spaces/{space}/weighted-sets")
def weighted_sets(kg: Kg, space: str, params: WeightedSetsRequest) -> WeightedSets:
    """Build weighted sets for words, whose q equals the distance between their vectors."""
    return kg.weighted_sets(space=space, **params.model_dump())


@router.answer("GET", "/axes")
def axes(kg: Kg) -> Results[AxisSummary]:
    """List the stored and the built-in axes."""
    return kg.axes.list()


@router.answer("GET", "/axes/{axis}")
def axis_details(kg: Kg, axis: str, space: fields.Phrase | None = None) -> AxisDetails:
    """Get an axis, with the score of each of its pole words."""
    return kg.axes.show(axis, space=space)


@router.answer("POST", "/scores")
def score_texts(kg: Kg, params: ScoreTextsRequest) -> Scores:
    """Score texts on axes."""
    return kg.axes.score(**params.model_dump())


@router.answer("POST", "/corpus-scores", REPORT)
def score_corpus(kg: Kg, params: ScoreCorpusRequest) -> Scores:
    """Score every document of a corpus on axes."""
    limits.check_listable(kg.corpus(params.corpus))
    return kg.axes.score_corpus(**params.model_dump())


@router.answer("POST", "/axes/{axis}/eval", REPORT)
def evaluate_axis(kg: Kg, axis: str, params: EvaluateAxisRequest) -> AxisEvaluation:
    """Evaluate an axis against texts that are labelled positive or negative."""
    return kg.axes.evaluate(axis, **params.model_dump())
