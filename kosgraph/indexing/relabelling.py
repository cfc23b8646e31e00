"""Find the documents whose mentions may change with a new version of a vocabulary."""

from collections import Counter

from kosgraph.graph.connection import Graph
from kosgraph.ontology.thesaurus import Thesaurus
from kosgraph.text.labels import unqualified
from kosgraph.text.stems import stems
from kosgraph.text.words import UNSPACED, words

_TERMS = "MATCH (t:Term {corpus: $corpus}) WHERE t.text IS NOT NULL AND t.lang IS NOT NULL"
_LANGUAGES = f"{_TERMS} RETURN collect(DISTINCT t.lang)"
_WITH_STEMS = f"{_TERMS} AND t.lang = $lang AND $stems[t.stem]"
_SIZES = _WITH_STEMS + " RETURN collect([t.stem, COUNT { (t)-[:OCCURS_IN]->() }])"
_HOLDERS = f"{_WITH_STEMS} MATCH (t)-[:OCCURS_IN]->(d) RETURN collect(DISTINCT d.id)"


def affected_documents(
    graph: Graph, corpus: str, before: Thesaurus, after: Thesaurus
) -> list[str] | None:
    """Return the documents that contain the rarest stem of a label that was added or removed.

    None means all documents: a label in a script without spaces is matched by characters, not
    terms.
    """
    found = set[str]()
    for lang in graph.read(_LANGUAGES, corpus=corpus)[0][0]:
        changed = {label for _, label in _labels(before, lang) ^ _labels(after, lang)}
        if any(map(UNSPACED.search, changed)):
            return None
        # A text may omit a label's qualifier, and so may labels that differ only in theirs.
        needs = [stems(words(unqualified(label)) or words(label), lang) for label in changed]
        if needs := list(filter(None, needs)):
            found.update(_with_a_rarest_stem(graph, corpus, lang, needs))
    return sorted(found)


def _labels(thesaurus: Thesaurus, lang: str) -> set[tuple[str, str]]:
    return {(thesaurus.uris[concept], label) for concept, label in thesaurus.labels_in(lang)}


def _with_a_rarest_stem(graph: Graph, corpus: str, lang: str, needs: list[list[str]]) -> list[str]:
    every, sizes = {stem: True for some in needs for stem in some}, Counter[str]()
    for stem, size in graph.read(_SIZES, corpus=corpus, lang=lang, stems=every)[0][0]:
        sizes[stem] += size
    rarest = {min(some, key=sizes.__getitem__): True for some in needs}
    return list(graph.read(_HOLDERS, corpus=corpus, lang=lang, stems=rarest)[0][0])
