"""Subject suggestion from a vocabulary's labels, and from the subjects of a corpus."""

from collections.abc import Iterable, Sequence
from os import PathLike

from kosgraph.arrays import several
from kosgraph.errors import InputError, require_positive
from kosgraph.graph.connection import Graph
from kosgraph.loaders.corpus.subjects import link_subjects
from kosgraph.loaders.formats.documents import Source, as_documents, read_as_text, read_documents
from kosgraph.loaders.formats.files import FilePath
from kosgraph.loaders.formats.queries import Queries, read_queries
from kosgraph.progress import log
from kosgraph.queries.subjects.evaluation import SubjectEvaluation, evaluate, hold_out
from kosgraph.queries.subjects.suggestions import (
    Question,
    SuggestionBatch,
    Suggestions,
    SuggestOptions,
    branch_of,
    suggest,
)
from kosgraph.queries.subjects.training_set import TrainingSet, training_set
from kosgraph.store.documents import Document, full_text
from kosgraph.text.languages import language_of, language_tag

_USUAL_HOLDOUT = 0.1


class Suggester:
    """There is nothing to train: each call uses what the graph holds. Threads may share it."""

    def __init__(self, graph: Graph, vocab: str, corpus: str | None = None) -> None:
        self._graph, self.vocab, self.corpus = graph, vocab, corpus

    def suggest(
        self,
        text: str | PathLike[str],
        *,
        lang: str | None = None,
        k: int = 10,
        threshold: float = 0.0,
        under: str | Sequence[str] = (),
        exclude: str | Sequence[str] = (),
        label_lang: str | None = None,
        evidence: bool = True,
        encoding: str | None = None,
    ) -> Suggestions:
        """The k likeliest subjects of a text, or of the text file that a `Path` names.

        `lang` is the text's language, which is otherwise detected, and `label_lang` that of the
        labels shown. `under` keeps to branches of the vocabulary and `exclude` leaves some out.
        """
        found: Suggestions = self.suggest_batch(
            [read_as_text(text, encoding) if isinstance(text, PathLike) else text],
            lang=lang,
            k=k,
            threshold=threshold,
            under=under,
            exclude=exclude,
            label_lang=label_lang,
            evidence=evidence,
        )[0]
        return found

    def suggest_batch(
        self,
        texts: Queries,
        *,
        lang: str | None = None,
        k: int = 10,
        threshold: float = 0.0,
        under: str | Sequence[str] = (),
        exclude: str | Sequence[str] = (),
        label_lang: str | None = None,
        evidence: bool = True,
        encoding: str | None = None,
    ) -> SuggestionBatch:
        """Like `suggest` for texts, documents, texts by id, or a file that `corpus load` reads.

        `lang` is for those without a language of their own. A missing id is the text's number.
        """
        require_positive(k=k)
        _check(threshold)
        shown = label_lang or lang
        shown = shown and language_tag(shown)
        documents, source = read_queries(texts, encoding), self._teacher()
        branch = branch_of(source.thesaurus, several(under), several(exclude))
        wishes = SuggestOptions(k, threshold, branch, evidence)
        questions = _questions(source, documents.items(), lang)
        return SuggestionBatch(tuple(suggest(source, questions, wishes, shown)))

    def evaluate(
        self,
        test: Iterable[Source] | FilePath | None = None,
        *,
        holdout: float | None = None,
        lang: str | None = None,
        threshold: float = 0.0,
        encoding: str | None = None,
    ) -> SubjectEvaluation:
        """Judge suggestions on `test`, documents with subjects in a file, a folder or Python.

        Without `test`, a share of the corpus is held out of learning and used instead.
        """
        _check(threshold)
        if test is None:
            return self._evaluate_held_out(
                _USUAL_HOLDOUT if holdout is None else holdout, threshold
            )
        if holdout is not None:
            raise InputError("Give a test file or a share to hold out, not both.")
        documents = list(
            read_documents([test], encoding=encoding)
            if isinstance(test, str | PathLike)
            else as_documents(test)
        )
        source = self._teacher()
        thesaurus = source.thesaurus
        linked = [link_subjects(document.subjects, [thesaurus]) for document in documents]
        truth = [
            {
                at
                for _, uri in about
                if (at := thesaurus.index(uri)) is not None and not thesaurus.deprecated[at]
            }
            for about, _ in linked
        ]
        unknown = sum(len(unlinked) for _, unlinked in linked)
        questions = _questions(source, (("", document) for document in documents), lang)
        return evaluate(source, questions, truth, threshold, unknown)

    def __repr__(self) -> str:
        return f"<Suggester {self.vocab!r}, corpus {self.corpus!r}>"

    def _evaluate_held_out(self, share: float, threshold: float) -> SubjectEvaluation:
        if not 0 < share < 1:
            raise InputError(f"The share to hold out must lie between 0 and 1, not {share}.")
        source = self._teacher()
        if not len(source.documents):
            raise InputError(f"Name a test file, or a corpus that has subjects of {self.vocab}.")
        return evaluate(*hold_out(source, share), threshold)

    def _teacher(self) -> TrainingSet:
        source = training_set(self._graph, self._graph.probe(), self.vocab, self.corpus)
        if self.corpus is not None and not len(source.documents):
            log.warning(
                f"No document of {self.corpus} has a subject of {self.vocab}, so labels alone "
                f"count. To link subjects: kosgraph corpus index {self.corpus} --vocab {self.vocab}"
            )
        return source


def _check(threshold: float) -> None:
    if not 0 <= threshold <= 1:
        raise InputError(f"The threshold must lie between 0 and 1, not {threshold}.")


def _questions(
    source: TrainingSet, documents: Iterable[tuple[str, Document]], lang: str | None
) -> list[Question]:
    questions = []
    for id_, document in documents:
        text, tag = full_text(document.title, document.text), document.lang or lang
        language = language_of(tag) if tag else source.language_of(text)
        questions.append(Question(id_, text, language))
    return questions
