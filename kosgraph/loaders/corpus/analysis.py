"""Analyse documents into terms, mentions and links to concepts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from kosgraph.loaders.corpus.subjects import ConceptKey, link_subjects
from kosgraph.ontology.thesaurus import Thesaurus
from kosgraph.text.languages import primary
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
    cut = [(primary(tag), text, words(text), subjects) for tag, text, subjects in documents]
    distinct: defaultdict[str, set[str]] = defaultdict(set)
    for language, text, found, _ in reversed(cut):  # so that the first spelling wins
        distinct[language].update(found)
        batch.spellings |= spellings(text)
    for language, terms in distinct.items():
        ordered = sorted(terms)
        batch.stems[language] = dict(zip(ordered, stems(ordered, language), strict=True))
    for language, text, found, subjects in cut:
        text_stems = list(map(batch.stems[language].__getitem__, found)) if thesauri else []
        mentions = {
            (thesaurus.name, thesaurus.uris[concept]): count
            for thesaurus in thesauri
            for concept, count in thesaurus.matcher(language).count(text, found, text_stems).items()
        }
        linked = link_subjects(subjects, thesauri)
        batch.documents.append(Analysis(language, Counter(found), mentions, *linked))
    return batch
