"""Vector spaces: angles to concepts, and axes."""

from typing import Annotated, Literal

from fastapi import Query
from pydantic import Field

from kosgraph.queries.angles.comparison import Comparison
from kosgraph.queries.angles.coordinates import AngleMatrix, Angles
from kosgraph.queries.angles.exemplar_list import ExemplarList
from kosgraph.queries.qualities.axes import AxisDetails, AxisSummary
from kosgraph.queries.qualities.evaluation import AxisEvaluation
from kosgraph.queries.qualities.results import Scores
from kosgraph.queries.sets.vectors import DISTANCES, WeightedSets
from kosgraph.records import Results
from kosgraph.service.api.space import SpaceSummary
from kosgraph.service.http.limits import (
    MAX_LIST,
    Batch,
    ById,
    K,
    Language,
    Phrase,
    RequestModel,
    Several,
    Text,
    check_listable,
)
from kosgraph.service.http.routing import REPORT, Kg, Router
from kosgraph.service.http.sets import one_of

router = Router(prefix="/api", tags=["Spaces, angles and axes"])


class FrameRequest(RequestModel):
    vocab: Phrase
    lang: Language | None = Field(None, description="The language of the labels shown.")


class Closest(FrameRequest):
    k: K = 10
    concepts: Several[Phrase] = Field([], description="These instead of the k closest.")


class TextAngles(Closest):
    text: Text = Field(examples=["gold and silver"])


class DocumentAngles(Closest):
    corpus: Phrase
    id: Phrase


class CorpusAngles(FrameRequest):
    corpus: Phrase
    concepts: list[Phrase] = Field(min_length=1, max_length=MAX_LIST)


class Comparing(RequestModel):
    """Two `corpora` pair their documents by id. `pairs` are texts or, with corpora, ids."""

    other: Phrase
    vocab: Phrase
    corpora: list[Phrase] = Field([], max_length=2)
    pairs: Batch[tuple[Text, Text]] | None = None
    k: K = 10


class Words(RequestModel):
    words: Several[Phrase]
    distance: str = one_of(DISTANCES, "euclidean")


class OnAxes(RequestModel):
    axes: Several[Phrase]
    space: Phrase | None = None


class TextScores(OnAxes):
    texts: Batch[Text] | ById[Text]
    words: bool | None = Field(None, description="Add each word's part. A single text has it.")


class LabelledText(RequestModel):
    text: Text
    label: Literal["positive", "negative"]


class AxisTrial(RequestModel):
    test: Batch[LabelledText]
    space: Phrase | None = None


class CorpusScores(OnAxes):
    corpus: Phrase


@router.answer("GET", "/spaces")
def spaces(kg: Kg) -> Results[SpaceSummary]:
    """List the spaces."""
    return kg.spaces()


@router.answer("POST", "/spaces/{space}/angles")
def angles(kg: Kg, space: str, asked: TextAngles) -> Angles:
    """A word's or a text's angles to concepts."""
    return kg.space(space).angles(**asked.model_dump())


@router.answer("GET", "/spaces/{space}/document-angles")
def document_angles(kg: Kg, space: str, asked: Annotated[DocumentAngles, Query()]) -> Angles:
    """A stored document's angles to concepts."""
    return kg.space(space).document_angles(**asked.model_dump())


@router.answer("POST", "/spaces/{space}/corpus-angles", REPORT)
def corpus_angles(kg: Kg, space: str, asked: CorpusAngles) -> AngleMatrix:
    """Every document's angles to chosen concepts."""
    check_listable(kg.corpus(asked.corpus))
    return kg.space(space).angle_matrix(**asked.model_dump())


@router.answer("GET", "/spaces/{space}/exemplars", REPORT)
def exemplars(kg: Kg, space: str, asked: Annotated[FrameRequest, Query()]) -> ExemplarList:
    """What stands for each concept in a space."""
    return kg.space(space).exemplars(**asked.model_dump())


@router.answer("POST", "/spaces/{space}/compare", REPORT)
def compare_spaces(kg: Kg, space: str, asked: Comparing) -> Comparison:
    """Compare the angles of equivalent texts in two spaces."""
    for corpus in () if asked.pairs else asked.corpora:
        check_listable(kg.corpus(corpus))
    return kg.space(space).compare(**asked.model_dump())


@router.answer("POST", "/spaces/{space}/weighted-sets")
def weighted_sets(kg: Kg, space: str, asked: Words) -> WeightedSets:
    """Sets for words, whose q equals the distance of their vectors."""
    return kg.weighted_sets(space=space, **asked.model_dump())


@router.answer("GET", "/axes")
def axes(kg: Kg) -> Results[AxisSummary]:
    """List the stored and the built-in axes."""
    return kg.axes.list()


@router.answer("GET", "/axes/{axis}")
def axis_details(kg: Kg, axis: str, space: Phrase | None = None) -> AxisDetails:
    """An axis, with the score of each of its pole words."""
    return kg.axes.show(axis, space=space)


@router.answer("POST", "/scores")
def score_texts(kg: Kg, asked: TextScores) -> Scores:
    """Score texts on axes: a list, or texts by id."""
    return kg.axes.score(**asked.model_dump())


@router.answer("POST", "/corpus-scores", REPORT)
def score_corpus(kg: Kg, asked: CorpusScores) -> Scores:
    """Score every document of a corpus on axes."""
    check_listable(kg.corpus(asked.corpus))
    return kg.axes.score_corpus(**asked.model_dump())


@router.answer("POST", "/axes/{axis}/eval", REPORT)
def evaluate_axis(kg: Kg, axis: str, asked: AxisTrial) -> AxisEvaluation:
    """Judge an axis on texts whose side is known."""
    return kg.axes.evaluate(axis, **asked.model_dump())
