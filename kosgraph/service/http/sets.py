"""Endpoints for set measures and for the cohesion of word lists."""

from typing import Annotated

from fastapi import Query
from pydantic import Field

from kosgraph.queries.cohesion import Cohesion, Cohesions
from kosgraph.queries.sets import choices
from kosgraph.queries.sets.extension import Extension
from kosgraph.queries.sets.measures import Matrix, Measure
from kosgraph.queries.sets.nearest import Nearest
from kosgraph.queries.sets.projection import Projection
from kosgraph.queries.sets.vectors import DistanceTable, WeightedSets
from kosgraph.queries.sets.wordsim import WordSimilarity
from kosgraph.service.api.cohesion import SimilarityMatrix
from kosgraph.service.api.distances import DistanceMatrix
from kosgraph.service.http import fields, limits
from kosgraph.service.http.concurrency import REPORT
from kosgraph.service.http.fields import RequestModel
from kosgraph.service.http.routing import Kg, Router

router = Router(prefix="/api", tags=["Sets and cohesion"])

_Values = dict[fields.Phrase, fields.Number]
_SET_SYNTAX = "A word, a phrase, vocabulary:label or <uri>. Combine sets with &, | and -."
SetText = Annotated[fields.Phrase, Field(description=_SET_SYNTAX)]


class AtomsRequest(RequestModel):
    lang: fields.Language | None = Field(None, description="Only documents in this language.")
    where: fields.Where = Field([])
    window: int | None = Field(None, ge=1, le=limits.MAX_WINDOW, description="Words per window.")
    headwords: fields.Phrase | None = Field(None, description="The field with the headwords.")
    weights: fields.Phrase | None = Field(None, description="The field with the weights.")


class WeightedAtomsRequest(AtomsRequest):
    """In a JSON body, `weights` may also map document ids or headwords to numbers."""

    where: fields.JsonWhere = Field([])  # type: ignore[assignment]
    weights: fields.Phrase | fields.ById[fields.Number] | None = None  # type: ignore[assignment]


class MeasureRequest(AtomsRequest):
    a: SetText = Field(examples=["gold"])
    b: SetText = Field(examples=["silver"])
    examples: int = Field(5, ge=0, le=limits.MAX_LIST, description="How many shared documents.")


class NearestRequest(AtomsRequest):
    term: SetText = Field(examples=["gold"])
    k: fields.K = 10
    by: str = fields.one_of(choices.NEAREST)
    vocab: fields.Phrase | None = Field(None, description="Rank this vocabulary's concepts.")


class MatrixRequest(WeightedAtomsRequest):
    sets: fields.Several[SetText]
    by: str = fields.one_of(choices.MATRIX)


class ProjectRequest(WeightedAtomsRequest):
    sets: fields.Several[SetText]
    on: fields.Several[SetText] = Field([], description="The sets to project on.")
    vocab: fields.Phrase | None = Field(None, description="Project on this vocabulary's concepts.")
    k: fields.Count = Field(10, description="The size of the universe, if `on` is empty.")


class ExtendRequest(WeightedAtomsRequest):
    values: Annotated[_Values, Field(max_length=limits.MAX_LIST), fields.at_most(limits.MAX_LIST)]
    terms: fields.Several[SetText] = Field([], description="The sets to estimate values for.")


class DistancesRequest(WeightedAtomsRequest):
    words: fields.Phrases
    spaces: fields.Phrases


class WordsimRequest(WeightedAtomsRequest):
    """Each of the `pairs` is two words and their rating."""

    pairs: fields.Batch[tuple[fields.Phrase, fields.Phrase, fields.Number]]
    by: str = fields.one_of(choices.WORDSIM)


class CorpusSimilarityRequest(WeightedAtomsRequest):
    by: str = fields.one_of(choices.COHESION)


class CohesionRequest(RequestModel):
    lists: fields.Several[fields.Phrases] = Field(examples=[[["gold", "silver", "wheat"]]])


class RandomCohesionRequest(RequestModel):
    """Draw `lists` lists of `size` words each from a random pool of `pool` words."""

    lists: fields.Count = 16
    size: fields.Count = 5
    pool: int = Field(100, ge=1, le=limits.MAX_BATCH)
    seed: fields.Seed = 0


class CorpusCohesionRequest(CohesionRequest, CorpusSimilarityRequest):
    """Word lists, and the options that define their similarities in a corpus."""


class RandomCorpusCohesionRequest(RandomCohesionRequest, CorpusSimilarityRequest):
    """Random lists, and the options that define their similarities in a corpus."""


class MatrixCohesionRequest(RequestModel):
    """`values` is a symmetric matrix of the words' similarities, with 1 on the diagonal."""

    words: fields.Phrases
    values: fields.Several[fields.Several[fields.Share]]


class DistanceMatrixRequest(RequestModel):
    """`values` is a symmetric matrix of the words' distances, with 0 on the diagonal."""

    words: fields.Phrases
    values: fields.Several[fields.Several[float]]


@router.answer("GET", "/corpora/{corpus}/measure")
def measure(kg: Kg, corpus: str, params: Annotated[MeasureRequest, Query()]) -> Measure:
    """Measure the overlap and the distance of two sets."""
    return kg.corpus(corpus).measure(**params.model_dump())


@router.answer("GET", "/corpora/{corpus}/nearest")
def nearest(kg: Kg, corpus: str, params: Annotated[NearestRequest, Query()]) -> Nearest:
    """Find the terms or concepts that are nearest to a set."""
    return kg.corpus(corpus).nearest(**params.model_dump())


@router.answer("POST", "/corpora/{corpus}/matrix")
def matrix(kg: Kg, corpus: str, params: MatrixRequest) -> Matrix:
    """Compute one measure for all pairs of sets. With `q`, the rows are Kuratowski vectors."""
    return kg.corpus(corpus).matrix(**params.model_dump())


@router.answer("POST", "/corpora/{corpus}/project")
def project(kg: Kg, corpus: str, params: ProjectRequest) -> Projection:
    """Project sets on a universe, or on the most strongly associated concepts or terms."""
    return kg.corpus(corpus).project(*params.sets, **params.model_dump(exclude={"sets"}))


@router.answer("POST", "/corpora/{corpus}/extend")
def extend(kg: Kg, corpus: str, params: ExtendRequest) -> Extension:
    """Estimate values for terms from the values of other terms (Lipschitz extension)."""
    return kg.corpus(corpus).extend(**params.model_dump())


@router.answer("POST", "/corpora/{corpus}/distances")
def compare_distances(kg: Kg, corpus: str, params: DistancesRequest) -> DistanceTable:
    """Compare q with distances in vector spaces, from the first word to the others."""
    return kg.corpus(corpus).compare_distances(**params.model_dump())


@router.answer("POST", "/corpora/{corpus}/eval/wordsim", REPORT)
def evaluate_wordsim(kg: Kg, corpus: str, params: WordsimRequest) -> WordSimilarity:
    """Correlate a measure with ratings of word pairs."""
    return kg.corpus(corpus).evaluate_wordsim(**params.model_dump())


@router.answer("POST", "/corpora/{corpus}/cohesion")
def cohesion_in_corpus(kg: Kg, corpus: str, params: CorpusCohesionRequest) -> Cohesions:
    """Measure the cohesion of word lists in a corpus."""
    return kg.corpus(corpus).cohesions(**params.model_dump())


@router.answer("POST", "/corpora/{corpus}/cohesion/random", REPORT)
def random_cohesion_in_corpus(
    kg: Kg, corpus: str, params: RandomCorpusCohesionRequest
) -> Cohesions:
    """Measure the cohesion of random lists of a corpus's words."""
    return kg.corpus(corpus).random_cohesions(**params.model_dump())


@router.answer("POST", "/spaces/{space}/cohesion")
def cohesion_in_space(kg: Kg, space: str, params: CohesionRequest) -> Cohesions:
    """Measure the cohesion of word lists in a space."""
    return kg.space(space).cohesions(params.lists)


@router.answer("POST", "/spaces/{space}/cohesion/random", REPORT)
def random_cohesion_in_space(kg: Kg, space: str, params: RandomCohesionRequest) -> Cohesions:
    """Measure the cohesion of random lists of a space's words."""
    return kg.space(space).random_cohesions(**params.model_dump())


@router.answer("POST", "/cohesion")
def cohesion_of_matrix(params: MatrixCohesionRequest) -> Cohesion:
    """Measure the cohesion of words from a given similarity matrix."""
    return SimilarityMatrix(params.words, params.values).cohesion(params.words)


@router.answer("POST", "/weighted-sets")
def weighted_sets_of_matrix(params: DistanceMatrixRequest) -> WeightedSets:
    """Build weighted sets whose q equals a given distance matrix."""
    return DistanceMatrix(params.words, params.values).weighted_sets()
