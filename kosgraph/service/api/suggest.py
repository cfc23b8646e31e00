"""Subject suggestion from a vocabulary's labels, and from the subjects assigned in a corpus."""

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
from kosgraph.queries.subjects.prediction import SubjectQuery, SuggestOptions
from kosgraph.queries.subjects.suggestions import SuggestionBatch, Suggestions, branch_of, suggest
from kosgraph.queries.subjects.training_set import TrainingSet, training_set
from kosgraph.store.documents import Document, full_text
from kosgraph.text.languages import language_of, language_tag

_DEFAULT_HOLDOUT = 0.1


class Suggester:
    """Suggests the concepts of a vocabulary as subjects for texts.

    Get one from `Connection.suggester`. It needs no training, because each call uses the current
    content of the graph. Threads may share it.

    Attributes:
        vocab: The name of the vocabulary.
        corpus: The name of the corpus to learn from, or None to use only the labels.

    Example:
        print(kg.suggester("demo", "demo").suggest("The price of gold rose again", k=3))
    """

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
        """Suggest the most probable subjects for one text.

        Args:
            text: The text, or the `Path` of a text file.
            lang: The language of the text. Default: detect it.
            k: The maximum number of suggestions for a text.
            threshold: The lowest score to return, from 0 to 1.
            under: Suggest only these concepts and their descendants. Give labels, notations or
                URIs.
            exclude: Do not suggest these concepts or their descendants.
            label_lang: The language of the labels in the result. Default: the text's language.
            evidence: Whether to add the evidence. Suggestion is several times faster without it.
            encoding: The file's encoding, if it is not UTF-8 or UTF-16.

        Example:
            for subject in kg.suggester("demo", "demo").suggest("Drought cut the harvest", k=3):
                print(subject.label, subject.score)
        """
        (found,) = self.suggest_batch(
            [read_as_text(text, encoding) if isinstance(text, PathLike) else text],
            lang=lang,
            k=k,
            threshold=threshold,
            under=under,
            exclude=exclude,
            label_lang=label_lang,
            evidence=evidence,
        )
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
        """Suggest subjects for many texts.

        Args:
            texts: A list of texts or documents, a mapping from ids to texts, or a file or folder
                that `Corpus.load` reads. A text without an id gets its number as its id.
            lang: The language of texts that do not state their own. Default: detect it.
            k: The maximum number of suggestions for a text.
            threshold: The lowest score to return, from 0 to 1.
            under: Suggest only these concepts and their descendants. Give labels, notations or
                URIs.
            exclude: Do not suggest these concepts or their descendants.
            label_lang: The language of the labels in the result. Default: the text's language.
            evidence: Whether to add the evidence. Suggestion is several times faster without it.
            encoding: The file's encoding, if it is not UTF-8 or UTF-16.

        Example:
            texts = {"a": "Wheat harvest", "b": "Kupfer aus Chile"}
            for suggestions in kg.suggester("demo", "demo").suggest_batch(texts, k=1):
                print(suggestions.id, suggestions[0].label)
        """
        require_positive(k=k)
        _check_threshold(threshold)
        label_lang = label_lang or lang
        label_lang = label_lang and language_tag(label_lang)
        documents, training = read_queries(texts, encoding), self._training_set()
        branch = branch_of(training.thesaurus, several(under), several(exclude))
        options = SuggestOptions(k, threshold, branch, evidence)
        queries = _queries(training, documents.items(), lang)
        return SuggestionBatch(tuple(suggest(training, queries, options, label_lang)))

    def evaluate(
        self,
        test: Iterable[Source] | FilePath | None = None,
        *,
        holdout: float | None = None,
        lang: str | None = None,
        threshold: float = 0.0,
        encoding: str | None = None,
    ) -> SubjectEvaluation:
        """Evaluate suggestions against the subjects of test documents.

        Args:
            test: Documents with subjects: a file, a folder, or documents as `Corpus.add` takes
                them. Without it, part of the corpus is held out of the training set and used
                instead.
            holdout: The share of the corpus to hold out if there is no `test`. Default: 0.1.
            lang: The language of test documents that do not state their own. Default: detect it.
            threshold: The lowest score that counts as a suggestion, from 0 to 1.
            encoding: The files' encoding, if it is not UTF-8 or UTF-16.

        Example:
            print(kg.suggester("demo", "demo").evaluate(holdout=0.2).ndcg_at_10)
        """
        _check_threshold(threshold)
        if test is None:
            share = _DEFAULT_HOLDOUT if holdout is None else holdout
            return self._evaluate_held_out(share, threshold)
        if holdout is not None:
            raise InputError("Give a test file or a share to hold out, not both.")
        if isinstance(test, str | PathLike):
            documents = list(read_documents([test], encoding=encoding))
        else:
            documents = list(as_documents(test))
        training = self._training_set()
        thesaurus, in_use = training.thesaurus, ~training.thesaurus.deprecated
        linked = [link_subjects(document.subjects, [thesaurus]) for document in documents]
        found = ({thesaurus.index(uri) for _, uri in about} for about, _ in linked)
        truth = [{at for at in row if at is not None and in_use[at]} for row in found]
        unknown = sum(len(unlinked) for _, unlinked in linked)
        queries = _queries(training, (("", document) for document in documents), lang)
        return evaluate(training, queries, truth, threshold, unknown)

    def __repr__(self) -> str:
        return f"<Suggester {self.vocab!r}, corpus {self.corpus!r}>"

    def _evaluate_held_out(self, share: float, threshold: float) -> SubjectEvaluation:
        if not 0 < share < 1:
            raise InputError(f"The share to hold out must be between 0 and 1, not {share}.")
        training = self._training_set()
        if not len(training.documents):
            raise InputError(f"Give a test file, or a corpus that has subjects of {self.vocab}.")
        return evaluate(*hold_out(training, share), threshold)

    def _training_set(self) -> TrainingSet:
        training = training_set(self._graph, self._graph.probe(), self.vocab, self.corpus)
        if self.corpus is not None and not len(training.documents):
            log.warning(
                f"No document of {self.corpus} has a subject of {self.vocab}, so only labels are "
                f"used. To link subjects: kosgraph corpus index {self.corpus} --vocab {self.vocab}"
            )
        return training


def _check_threshold(threshold: float) -> None:
    if not 0 <= threshold <= 1:
        raise InputError(f"The threshold must be between 0 and 1, not {threshold}.")


def _queries(
    training: TrainingSet, documents: Iterable[tuple[str, Document]], lang: str | None
) -> list[SubjectQuery]:
    queries = []
    for id_, document in documents:
        text, tag = full_text(document.title, document.text), document.lang or lang
        language = language_of(tag) if tag else training.language_of(text)
        queries.append(SubjectQuery(id_, text, language))
    return queries
