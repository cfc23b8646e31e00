"""Why a concept was suggested. Every count is exact, and can be checked in the graph."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from kosgraph.arrays import Ints, binary, columns_of
from kosgraph.blocks import Marked
from kosgraph.queries.subjects.index import Index
from kosgraph.queries.subjects.reading import AnalysedTexts
from kosgraph.queries.subjects.training_set import TrainingSet
from kosgraph.queries.translation.links import Links
from kosgraph.records import Record, shortened
from kosgraph.store.documents import titles_and_texts
from kosgraph.text.labels import Mention, unqualified
from kosgraph.text.languages import primary
from kosgraph.text.stems import stems
from kosgraph.text.words import words

_SHOWN = 3
_LEAST_LINK = 0.15
_LEAST_LIFT = 1.5  # a word that is not this much likelier than chance says nothing
_SMOOTHING = 3
TITLE_LENGTH = 80


@dataclass(frozen=True)
class TermEvidence(Record):
    """`shared` of the `documents` that hold `term` have the subject. `word` led to the term."""

    word: str
    term: str
    shared: int
    documents: int


@dataclass(frozen=True)
class SimilarDocument(Record):
    id: str
    title: str
    similarity: float


@dataclass(frozen=True)
class LabelMatch(Record):
    """A label in the text, at these (start, end) places."""

    label: str
    places: tuple[tuple[int, int], ...]


@dataclass(frozen=True)
class PartialMatch(Record):
    """Words of the text that are, resemble or translate words of a label."""

    label: str
    words: tuple[str, ...]


@dataclass(frozen=True)
class SubjectEvidence(Record):
    """`assigned` is how many documents of the corpus have the subject."""

    labels: tuple[LabelMatch, ...]
    partial: PartialMatch | None
    terms: tuple[TermEvidence, ...]
    documents: tuple[SimilarDocument, ...]
    assigned: int

    def sentences(self, text: str) -> Iterator[Marked]:
        for match in self.labels[:1]:
            (start, end), count = match.places[0], len(match.places)
            where = f"{count} times, first " if count > 1 else ""
            yield _marking(
                "label ", text[start:end], f" in the text, {where}at character {start + 1}"
            )
        if self.partial:
            yield _marking("", ", ".join(self.partial.words), f" fits “{self.partial.label}”")
        for one in self.terms[:2]:
            origin = "" if one.word == one.term else f" (for {one.word})"
            noun = "document" if one.documents == 1 else "documents"
            counted = f"{one.shared:,} of the {one.documents:,} {noun} with "
            yield _marking(counted, one.term, origin)
        for similar in self.documents[:1]:
            yield Marked(f"like “{similar.title}”")
        if not (self.labels or self.partial or self.terms or self.documents):
            usual = f"; {self.assigned:,} documents have this subject" if self.assigned else ""
            yield Marked(f"nothing in the text points to it{usual}")


class Clues(NamedTuple):
    """What an indexer found in one text: its words' links to terms, and its neighbours."""

    links: list[tuple[str, int, float]]
    neighbours: list[tuple[int, float]]


def clues_of(reading: AnalysedTexts, neighbours: Links) -> list[Clues]:
    clues = [Clues([], []) for _ in range(reading.texts)]
    # The word as written is better evidence than another word with its stem.
    weights = np.maximum(reading.literal, 0.6 * np.maximum(reading.meant, reading.alike))
    for at in np.flatnonzero(weights >= 0.6 * _LEAST_LINK).tolist():
        word = reading.word[at]
        link = reading.words[word], int(reading.term[at]), float(weights[at])
        clues[reading.word_text[word]].links.append(link)
    for text, document, similarity in zip(*(part.tolist() for part in neighbours), strict=True):
        clues[text].neighbours.append((document, similarity))
    return clues


def explain(
    teacher: TrainingSet, language: str, text: str, clues: Clues, concepts: Ints
) -> list[SubjectEvidence]:
    """Evidence for each concept. Similar documents get their titles from `with_titles`."""
    index = teacher.indexer(language).index
    mentions = defaultdict(list)
    for mention in teacher.thesaurus.matcher(language).find(text):
        mentions[mention.concept].append(mention)
    similar = defaultdict(list)
    for document, similarity in clues.neighbours:
        for concept in columns_of(index.subjects, document).tolist():
            similar[concept].append((teacher.documents[document], round(min(similarity, 1), 3)))
    word_of = {
        index.stems[term]: word
        for word, term, _ in sorted(clues.links, key=lambda link: link[2])
        if term < len(index.stems)
    }
    languages = teacher.label_languages(language)
    return [
        SubjectEvidence(
            _label_matches(mentions[concept]),
            None if mentions[concept] else _partial(teacher, languages, word_of, concept),
            terms,
            tuple(
                SimilarDocument(teacher.corpus.ids[document], "", similarity)
                for document, similarity in similar[concept][:_SHOWN]
            ),
            int(index.assigned[concept]),
        )
        for concept, terms in zip(
            concepts.tolist(), _terms(teacher, index, clues, concepts), strict=True
        )
    ]


def with_titles(
    teacher: TrainingSet, found: Sequence[list[SubjectEvidence]]
) -> list[list[SubjectEvidence]]:
    """One read of the graph for a whole batch."""
    ids = list({similar.id for row in found for one in row for similar in one.documents})
    texts = titles_and_texts(teacher.graph, teacher.corpus.corpus, ids)
    titles = {
        id_: shortened(title or text, TITLE_LENGTH)
        for id_, (title, text) in zip(ids, texts, strict=True)
    }

    def titled(one: SubjectEvidence) -> SubjectEvidence:
        named = tuple(SimilarDocument(d.id, titles[d.id], d.similarity) for d in one.documents)
        return replace(one, documents=named)

    return [list(map(titled, row)) for row in found]


def _terms(
    teacher: TrainingSet, index: Index, clues: Clues, concepts: Ints
) -> Iterator[tuple[TermEvidence, ...]]:
    corpus, stem_count = teacher.corpus, len(index.stems)
    links = [
        (word, int(index.example[term]) if term < stem_count else term - stem_count, weight)
        for word, term, weight in clues.links
        if index.frequency[term]
    ]
    terms = [index.words[row] for _, row, _ in links]
    sizes = np.array([len(corpus.terms.documents(term)) for term in terms])
    sets = binary(index.documents[np.array([stem_count + row for _, row, _ in links], int)])
    overlaps = (sets @ index.subjects)[:, concepts].toarray().T
    weights = np.array([weight for _, _, weight in links])
    for shared, assigned in zip(overlaps, index.assigned[concepts], strict=True):
        telling = shared * len(corpus.ids) >= _LEAST_LIFT * sizes * max(assigned, 1)
        strength = telling * weights * shared / (sizes + _SMOOTHING)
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
    teacher: TrainingSet, languages: list[str], word_of: dict[str, str], concept: int
) -> PartialMatch | None:
    """The label of which the text's words cover most letters."""
    best, most = None, 0.0
    for label in teacher.thesaurus.labels.of(concept):
        for language in (one for one in languages if primary(label.lang) in (one, "")):
            parts = stems(words(unqualified(label.text)), language)
            met = [part for part in parts if part in word_of]
            if (cover := len("".join(met)) / max(len("".join(parts)), 1)) > max(most, 0.25):
                found = tuple(dict.fromkeys(word_of[part] for part in met))
                best, most = PartialMatch(label.text, found), cover
    return best


def _marking(before: str, marked: str, after: str) -> Marked:
    return Marked(before + marked + after, [(len(before), len(before) + len(marked))])
