"""Find the documents whose mentions may change with a new version of a vocabulary."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator

from kosgraph.graph.connection import Graph
from kosgraph.ontology.thesaurus import Thesaurus
from kosgraph.text.labels import spellings_of
from kosgraph.text.mentions.inflection import is_form_of, lexeme, root
from kosgraph.text.words import UNSPACED

_TERMS = "MATCH (t:Term {corpus: $corpus}) WHERE t.text >= '' AND t.lang >= ''"
_LANGUAGES = f"{_TERMS} RETURN collect(DISTINCT t.lang)"
_WORDS = f"{_TERMS} AND t.lang = $lang RETURN collect(t.text)"
_NAMED = "UNWIND $words AS word MATCH (t:Term {corpus: $corpus, text: word, lang: $lang})"
_SIZES = _NAMED + " RETURN collect([word, COUNT { (t)-[:OCCURS_IN]->() }])"
_HOLDERS = f"{_NAMED} MATCH (t)-[:OCCURS_IN]->(d) RETURN collect(DISTINCT d.id)"


def affected_documents(
    graph: Graph, corpus: str, before: Thesaurus, after: Thesaurus
) -> list[str] | None:
    """Return the documents that may have a label that changed, or whose concept's links did.

    None means all documents: a label in a script without spaces is matched by characters, not
    terms.
    """
    found = set[str]()
    relinked = {uri for uri, _ in _links(before) ^ _links(after)}
    for lang in graph.read(_LANGUAGES, corpus=corpus)[0][0]:
        old, new = _labels(before, lang), _labels(after, lang)
        changed = {one[1] for one in old ^ new} | {one[1] for one in new if one[0] in relinked}
        if any(map(UNSPACED.search, changed)):
            return None
        if spellings := {one for label in changed for one in spellings_of(label, lang)}:
            found.update(_with_a_rarest_word(graph, corpus, lang, spellings))
    return sorted(found)


def _links(thesaurus: Thesaurus) -> set[tuple[str, str]]:
    uris, (starts, ends) = thesaurus.uris, thesaurus.circles.nonzero()
    return {(uris[a], uris[b]) for a, b in zip(starts.tolist(), ends.tolist(), strict=True)}


def _labels(thesaurus: Thesaurus, lang: str) -> set[tuple[str, str, bool, tuple[str, ...]]]:
    return {(thesaurus.uris[one.concept], *one[1:]) for one in thesaurus.usable_labels(lang)}


def _with_a_rarest_word(
    graph: Graph, corpus: str, lang: str, spellings: set[tuple[str, ...]]
) -> list[str]:
    def read(statement: str, **values: object) -> list[str]:
        return list(graph.read(statement, corpus=corpus, lang=lang, **values)[0][0])

    traces = _traces({word for one in spellings for word in one}, sorted(read(_WORDS)), lang)
    every = sorted(set[str]().union(*traces.values()))
    sizes = dict(graph.read(_SIZES, corpus=corpus, lang=lang, words=every)[0][0])
    size = {word: sum(sizes.get(term, 0) for term in terms) for word, terms in traces.items()}
    rarest = {min(one, key=size.__getitem__) for one in spellings}
    return read(_HOLDERS, words=sorted({term for word in rarest for term in traces[word]}))


def _traces(label_words: set[str], terms: list[str], lang: str) -> dict[str, set[str]]:
    """For each word, terms of which a document must have one if it has any form of the word."""
    traces = {word: set(_longer_halves(root(word), terms)) for word in label_words}
    by_key = defaultdict(list)
    for word in label_words:
        for key in lexeme(word, lang).keys:
            by_key[key].append(word)
    for term in terms:
        for key in lexeme(term, lang).keys & by_key.keys():
            for word in by_key[key]:
                if is_form_of(term, word, lang):
                    traces[word].add(term)
    return traces


def _longer_halves(start: str, terms: list[str]) -> Iterator[str]:
    """The terms that may hold most of a word's start when a hyphen cuts the word in two."""
    for cut in range(len(start)):
        if 2 * cut >= len(start):
            yield start[:cut]
        else:
            rest = start[cut:]
            yield from terms[bisect_left(terms, rest) : bisect_left(terms, rest + "\U0010ffff")]
