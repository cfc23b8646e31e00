"""Analyse documents into terms, mentions and links to concepts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from kosgraph.loaders.corpus.subjects import ConceptKey, link_subjects
from kosgraph.ontology.thesaurus import Thesaurus
from kosgraph.text.languages import primary
from kosgraph.text.mentions.passage import Passage
from kosgraph.text.stems import stems
from kosgraph.text.words import spellings, words


class Analysis(NamedTuple):
    language: str
    terms: dict[str, int]
    mentions: dict[ConceptKey, int]
    about: list[ConceptKey]
    unlinked: list[str]  # subjects that no vocabulary has


@dataclass
class Analysed:
    """A batch of documents' analyses, with the stem and spelling of each term by language."""

    documents: list[Analysis] = field(default_factory=list)
    stems: dict[str, dict[str, str]] = field(default_factory=dict)
    spellings: dict[str, str] = field(default_factory=dict)


def analyse(
    documents: Iterable[tuple[str, str, Sequence[str]]], thesauri: Sequence[Thesaurus]
) -> Analysed:
    """Analyse (language tag, full text, subjects) triples."""
    batch = Analysed()
    distinct: defaultdict[str, set[str]] = defaultdict(set)
    for tag, text, subjects in documents:
        language = primary(tag)
        terms, mentions = _terms_and_mentions(text, language, thesauri)
        linked = link_subjects(subjects, thesauri)
        batch.documents.append(Analysis(language, terms, mentions, *linked))
        distinct[language].update(terms)
        for word, spelling in spellings(text).items():
            batch.spellings.setdefault(word, spelling)
    for language, used in distinct.items():
        ordered = sorted(used)
        batch.stems[language] = dict(zip(ordered, stems(ordered, language), strict=True))
    return batch


def _terms_and_mentions(
    text: str, language: str, thesauri: Sequence[Thesaurus]
) -> tuple[dict[str, int], dict[ConceptKey, int]]:
    if not thesauri:
        return Counter(words(text)), {}
    passage = Passage(text, language)
    return Counter(passage.words), {
        (thesaurus.name, thesaurus.uris[concept]): count
        for thesaurus in thesauri
        for concept, count in thesaurus.matcher(language).count(passage).items()
    }
