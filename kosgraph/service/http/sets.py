"""A corpus's set measures, and the cohesion of word lists."""

from typing import Annotated

from fastapi import Query
from pydantic import Field

from kosgraph.queries.cohesion import Cohesion, Cohesions
from kosgraph.queries.sets.extension import Extension
from kosgraph.queries.sets.measures import MATRIX_MEASURES, Matrix, Measure
from kosgraph.queries.sets.nearest import RANKINGS, Nearest
from kosgraph.queries.sets.projection import Projection
from kosgraph.queries.sets.vectors import DistanceTable
from kosgraph.queries.sets.wordsim import MEASURES, WordSimilarity
from kosgraph.service.api.cohesion import SimilarityMatrix
from kosgraph.service.api.sets import SIMILARITIES
from kosgraph.service.http.limits import (
    MAX_BATCH,
    MAX_LIST,
    MAX_WINDOW,
    Batch,
    ById,
    Few,
    K,
    Language,
    Number,
    Phrase,
    RequestModel,
    Seed,
    Several,
    Share,
    Where,
    at_most,
)
from kosgraph.service.http.routing import REPORT, Kg, Router

router = Router(prefix="/api", tags=["Sets and cohesion"])

SetText = Annotated[
    Phrase, Field(description="A term, vocabulary:label, <uri>, or those joined by &, | and -.")
]


def one_of(choices: tuple[str, ...], default: str) -> str:
    """The Python API checks the choice; this tells OpenAPI of it."""
    return Field(default, max_length=20, json_schema_extra={"enum": [*choices]})


class Atoms(RequestModel):
    lang: Language | None = Field(None, description="Only documents in this language.")
    where: Where = Field([])
    window: int | None = Field(None, ge=1, le=MAX_WINDOW, description="Count runs of words.")
    headwords: Phrase | None = Field(None, description="The field that holds headwords.")
    weights: Phrase | None = Field(None, description="The field that holds weights.")


class WeighedAtoms(Atoms):
    """In a body, `weights` may also be numbers by id or headword."""

    weights: Phrase | ById[Number] | None = None  # type: ignore[assignment]


class Pair(Atoms):
    a: SetText = Field(examples=["gold"])
    b: SetText = Field(examples=["silver"])
    examples: int = Field(5, ge=0, le=MAX_LIST, description="How many shared documents to name.")


class NearestRequest(Atoms):
    term: SetText = Field(examples=["gold"])
    k: K = 10
    by: str = one_of(RANKINGS, "jaccard")
    vocab: Phrase | None = Field(None, description="Rank its concepts instead of terms.")


class AllPairs(WeighedAtoms):
    sets: Several[SetText]
    by: str = one_of(MATRIX_MEASURES, "jaccard")


class Projecting(WeighedAtoms):
    sets: Several[SetText]
    on: Several[SetText] = Field([])
    vocab: Phrase | None = None
    k: Few = 10


class Extending(WeighedAtoms):
    values: Annotated[dict[Phrase, Number], Field(max_length=MAX_LIST), at_most(MAX_LIST)]
    terms: Several[SetText] = Field([])


class Distances(WeighedAtoms):
    words: Several[Phrase]
    spaces: Several[Phrase]


class RatedPairs(WeighedAtoms):
    pairs: Batch[tuple[Phrase, Phrase, Number]]
    by: str = one_of(MEASURES, "profile")


class Similarities(WeighedAtoms):
    by: str = one_of(SIMILARITIES, "dice")


class WordLists(RequestModel):
    lists: Several[Several[Phrase]] = Field(examples=[[["gold", "silver", "wheat"]]])


class RandomLists(RequestModel):
    lists: Few = 16
    size: Few = 5
    pool: int = Field(100, ge=1, le=MAX_BATCH)
    seed: Seed = 0


class CorpusLists(WordLists, Similarities):
    pass


class RandomCorpusLists(RandomLists, Similarities):
    pass


class GivenSimilarities(RequestModel):
    words: Several[Phrase]
    values: Several[Several[Share]]


@router.answer("GET", "/corpora/{corpus}/measure")
def measure(kg: Kg, corpus: str, asked: Annotated[Pair, Query()]) -> Measure:
    """The sizes and the overlap of two sets, and every measure of those."""
    return kg.corpus(corpus).measure(**asked.model_dump())


@router.answer("GET", "/corpora/{corpus}/nearest")
def nearest(kg: Kg, corpus: str, asked: Annotated[NearestRequest, Query()]) -> Nearest:
    """The terms or concepts that are nearest to a set."""
    return kg.corpus(corpus).nearest(**asked.model_dump())


@router.answer("POST", "/corpora/{corpus}/matrix")
def matrix(kg: Kg, corpus: str, asked: AllPairs) -> Matrix:
    """One measure for all pairs of sets. The rows of `q` are Kuratowski vectors."""
    return kg.corpus(corpus).matrix(**asked.model_dump())


@router.answer("POST", "/corpora/{corpus}/project")
def project(kg: Kg, corpus: str, asked: Projecting) -> Projection:
    """Project sets on a universe, or on the most telling concepts or terms."""
    return kg.corpus(corpus).project(*asked.sets, **asked.model_dump(exclude={"sets"}))


@router.answer("POST", "/corpora/{corpus}/extend")
def extend(kg: Kg, corpus: str, asked: Extending) -> Extension:
    """Estimate terms' values from those of others (Lipschitz extension)."""
    return kg.corpus(corpus).extend(**asked.model_dump())


@router.answer("POST", "/corpora/{corpus}/distances")
def compare_distances(kg: Kg, corpus: str, asked: Distances) -> DistanceTable:
    """The first word's q to the others, beside its distances in spaces."""
    return kg.corpus(corpus).compare_distances(**asked.model_dump())


@router.answer("POST", "/corpora/{corpus}/eval/wordsim", REPORT)
def evaluate_wordsim(kg: Kg, corpus: str, asked: RatedPairs) -> WordSimilarity:
    """Correlate a measure with ratings of word pairs."""
    return kg.corpus(corpus).evaluate_wordsim(**asked.model_dump())


@router.answer("POST", "/corpora/{corpus}/cohesion")
def cohesion_in_corpus(kg: Kg, corpus: str, asked: CorpusLists) -> Cohesions:
    """How well word lists hold together in a corpus."""
    return kg.corpus(corpus).cohesions(**asked.model_dump())


@router.answer("POST", "/corpora/{corpus}/cohesion/random", REPORT)
def random_cohesion_in_corpus(kg: Kg, corpus: str, asked: RandomCorpusLists) -> Cohesions:
    """The cohesion of random lists of a corpus's words."""
    return kg.corpus(corpus).random_cohesions(**asked.model_dump())


@router.answer("POST", "/spaces/{space}/cohesion")
def cohesion_in_space(kg: Kg, space: str, asked: WordLists) -> Cohesions:
    """How well word lists hold together in a space."""
    return kg.space(space).cohesions(asked.lists)


@router.answer("POST", "/spaces/{space}/cohesion/random", REPORT)
def random_cohesion_in_space(kg: Kg, space: str, asked: RandomLists) -> Cohesions:
    """The cohesion of random lists of a space's words."""
    return kg.space(space).random_cohesions(**asked.model_dump())


@router.answer("POST", "/cohesion")
def cohesion_of_matrix(asked: GivenSimilarities) -> Cohesion:
    """The cohesion of words whose similarities are given."""
    return SimilarityMatrix(asked.words, asked.values).cohesion(asked.words)
