"""Subject suggestion."""

from pydantic import Field

from kosgraph.queries.subjects.evaluation import SubjectEvaluation
from kosgraph.queries.subjects.suggestions import SuggestionBatch, Suggestions
from kosgraph.service.http.corpora import NewDocument
from kosgraph.service.http.limits import (
    Batch,
    ById,
    K,
    Language,
    Phrase,
    RequestModel,
    Several,
    Share,
    Text,
    check_results,
)
from kosgraph.service.http.routing import REPORT, Kg, Router

router = Router(prefix="/api/vocabularies/{vocab}", tags=["Subject suggestion"])


class Learning(RequestModel):
    corpus: Phrase | None = Field(None, description="Learn from its documents' subjects.")
    lang: Language | None = Field(None, description="The text's; otherwise it is detected.")
    threshold: Share = 0.0


class SuggestRequestOptions(Learning):
    k: K = 10
    under: Several[Phrase] = Field([])
    exclude: Several[Phrase] = Field([])
    label_lang: Language | None = None


class OneText(SuggestRequestOptions):
    text: Text = Field(examples=["Drought ruins the wheat harvest"])
    evidence: bool = True


class ManyTexts(SuggestRequestOptions):
    texts: Batch[Text] | ById[Text]
    evidence: bool = False


class Trial(Learning):
    """Without `test`, the share `holdout` of the corpus is held out and judged."""

    test: Batch[NewDocument] | None = None
    holdout: Share | None = None


@router.answer("POST", "/suggest")
def suggest(kg: Kg, vocab: str, asked: OneText) -> Suggestions:
    """Suggest subjects for a text, each with its evidence."""
    return kg.suggester(vocab, asked.corpus).suggest(**asked.model_dump(exclude={"corpus"}))


@router.answer("POST", "/suggest-batch")
def suggest_batch(kg: Kg, vocab: str, asked: ManyTexts) -> SuggestionBatch:
    """Suggest subjects for many texts: a list, or texts by id."""
    check_results(len(asked.texts), asked.k, asked.evidence)
    return kg.suggester(vocab, asked.corpus).suggest_batch(**asked.model_dump(exclude={"corpus"}))


@router.answer("POST", "/eval/subjects", REPORT)
def evaluate_subjects(kg: Kg, vocab: str, asked: Trial) -> SubjectEvaluation:
    """Judge suggestions on documents with known subjects."""
    return kg.suggester(vocab, asked.corpus).evaluate(**asked.model_dump(exclude={"corpus"}))
