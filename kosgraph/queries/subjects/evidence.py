"""The evidence for a suggested concept. Every count is exact and can be checked in the graph."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from kosgraph.arrays import binary, columns_of
from kosgraph.blocks import Marked
from kosgraph.queries.subjects.index import SubjectIndex
from kosgraph.queries.subjects.prediction import Prediction, SubjectQuery
from kosgraph.queries.subjects.training_set import TrainingSet
from kosgraph.records import Record, shortened
from kosgraph.store.documents import titles_and_texts
from kosgraph.text.labels import unqualified
from kosgraph.text.languages import primary
from kosgraph.text.mentions.matcher import Mention
from kosgraph.text.stems import stems
from kosgraph.text.words import words

_SHOWN = 3
_MIN_LIFT = 1.5  # a term with a lower lift for the subject is not shown as evidence
_SMOOTHING = 3
TITLE_LENGTH = 80


class TermEvidence(Record):
    """A term that often occurs in documents with the subject.

    Attributes:
        word: The word of the text that led to the term.
        term: The term in the corpus: the word itself, a similar word or a translation.
        shared: The number of documents that contain the term and have the subject.
        documents: The number of documents that contain the term.
    """

    word: str
    term: str
    shared: int
    documents: int


class SimilarDocument(Record):
    """A document that is similar to the text and has the subject.

    Attributes:
        title: The document's title, or the start of its text.
        similarity: Its similarity to the text, from 0 to 1.
    """

    id: str
    title: str
    similarity: float


class LabelMatch(Record):
    """A label of the concept that occurs in the text.

    Attributes:
        places: The (start, end) character offsets of each occurrence.
    """

    label: str
    places: tuple[tuple[int, int], ...]


class PartialMatch(Record):
    """A label of the concept that the text matches in part.

    Attributes:
        words: The words of the text that equal, resemble or translate words of the label.
    """

    label: str
    words: tuple[str, ...]


class SubjectEvidence(Record):
    """The reasons why a concept was suggested.

    Attributes:
        labels: The concept's labels that occur in the text.
        partial: The best partial match of a label, if no label occurs.
        terms: The terms that are most strongly associated with the subject in the corpus.
        documents: The most similar documents that have the subject.
        assigned: The number of documents in the corpus that have the subject.
    """

    labels: tuple[LabelMatch, ...]
    partial: PartialMatch | None
    terms: tuple[TermEvidence, ...]
    documents: tuple[SimilarDocument, ...]
    assigned: int

    def sentences(self, text: str) -> Iterator[Marked]:
        """Describe the evidence in short phrases, with the matching words highlighted.

        Args:
            text: The text that the concept was suggested for.
        """
        for match in self.labels[:1]:
            (start, end), count = match.places[0], len(match.places)
            where = f"{count} times, first " if count > 1 else ""
            place = f" in the text, {where}at character {start + 1}"
            yield _highlighted("label ", text[start:end], place)
        if self.partial:
            yield _highlighted("", ", ".join(self.partial.words), f" fits “{self.partial.label}”")
        for one in self.terms[:2]:
            origin = "" if one.word == one.term else f" (for {one.word})"
            noun = "document" if one.documents == 1 else "documents"
            counted = f"{one.shared:,} of the {one.documents:,} {noun} with "
            yield _highlighted(counted, one.term, origin)
        for similar in self.documents[:1]:
            yield Marked(f"like “{similar.title}”")
        if not (self.labels or self.partial or self.terms or self.documents):
            usual = f"; {self.assigned:,} documents have this subject" if self.assigned else ""
            yield Marked(f"nothing in the text points to it{usual}")


def explain(
    training: TrainingSet, queries: Sequence[SubjectQuery], predictions: Sequence[Prediction]
) -> Iterator[list[SubjectEvidence]]:
    """For each text, the evidence for each predicted concept."""
    indexes = [training.ranker(query.language).index for query in queries]
    similar = [_similar(training, *pair) for pair in zip(indexes, predictions, strict=True)]
    # The titles for the whole batch are read from the graph at once.
    ids = list({id_ for text in similar for concept in text for id_, _ in concept})
    texts = titles_and_texts(training.graph, training.corpus.corpus, ids)
    titles = {
        id_: shortened(title or text, TITLE_LENGTH)
        for id_, (title, text) in zip(ids, texts, strict=True)
    }
    for query, index, prediction, near in zip(queries, indexes, predictions, similar, strict=True):
        mentions = defaultdict(list)
        for mention in training.thesaurus.matcher(query.language).find(query.text):
            mentions[mention.concept].append(mention)
        links = sorted(prediction.links, key=lambda link: link[2])
        word_of = {index.stems[term]: word for word, term, _ in links if term < len(index.stems)}
        languages = training.label_languages(query.language)
        all_terms = _terms(training, index, prediction)
        yield [
            SubjectEvidence(
                _label_matches(mentions[concept]),
                None if mentions[concept] else _partial(training, languages, word_of, concept),
                terms,
                tuple(SimilarDocument(id_, titles[id_], value) for id_, value in documents),
                int(index.assigned[concept]),
            )
            for concept, terms, documents in zip(
                prediction.concepts.tolist(), all_terms, near, strict=True
            )
        ]


def _similar(
    training: TrainingSet, index: SubjectIndex, prediction: Prediction
) -> list[list[tuple[str, float]]]:
    """For each predicted concept, the id and similarity of the closest documents that have it."""
    similar = defaultdict(list)
    for document, similarity in prediction.neighbours:
        entry = training.corpus.ids[training.documents[document]], round(min(similarity, 1), 3)
        for concept in columns_of(index.subjects, document).tolist():
            similar[concept].append(entry)
    return [similar[concept][:_SHOWN] for concept in prediction.concepts.tolist()]


def _terms(
    training: TrainingSet, index: SubjectIndex, prediction: Prediction
) -> Iterator[tuple[TermEvidence, ...]]:
    corpus, stem_count, concepts = training.corpus, len(index.stems), prediction.concepts
    links = [
        (word, int(index.commonest_word[term]) if term < stem_count else term - stem_count, weight)
        for word, term, weight in prediction.links
        if index.frequency[term]
    ]
    terms = [index.words[row] for _, row, _ in links]
    sizes = np.array([len(corpus.terms.documents(term)) for term in terms])
    sets = binary(index.documents[np.array([stem_count + row for _, row, _ in links], int)])
    overlaps = (sets @ index.subjects)[:, concepts].toarray().T
    weights = np.array([weight for _, _, weight in links])
    for shared, assigned in zip(overlaps, index.assigned[concepts], strict=True):
        informative = shared * len(corpus.ids) >= _MIN_LIFT * sizes * max(assigned, 1)
        strength = informative * weights * shared / (sizes + _SMOOTHING)
        best: dict[str, TermEvidence] = {}
        for at in np.argsort(-strength, kind="stable")[: np.count_nonzero(strength)].tolist():
            word, term = (corpus.spellings.get(one, one) for one in (links[at][0], terms[at]))
            if word not in best and all(term != one.term for one in best.values()):
                best[word] = TermEvidence(word, term, int(shared[at]), int(sizes[at]))
            if len(best) == _SHOWN:
                break
        yield tuple(best.values())


def _label_matches(mentions: list[Mention]) -> tuple[LabelMatch, ...]:
    return tuple(
        LabelMatch(label, tuple((m.start, m.end) for m in mentions if m.label == label))
        for label in dict.fromkeys(mention.label for mention in mentions)
    )


def _partial(
    training: TrainingSet, languages: list[str], word_of: dict[str, str], concept: int
) -> PartialMatch | None:
    """The label with the largest share of letters matched by the text, if that is over 25%."""
    best, best_cover = None, 0.25
    for label in training.thesaurus.labels.of(concept):
        for language in (one for one in languages if primary(label.lang) in (one, "")):
            parts = stems(words(unqualified(label.text)), language)
            matched = [part for part in parts if part in word_of]
            cover = len("".join(matched)) / max(len("".join(parts)), 1)
            if cover > best_cover:
                found = tuple(dict.fromkeys(word_of[part] for part in matched))
                best, best_cover = PartialMatch(label.text, found), cover
    return best


def _highlighted(before: str, marked: str, after: str) -> Marked:
    return Marked(before + marked + after, [(len(before), len(before) + len(marked))])
