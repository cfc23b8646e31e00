"""Present the graph as Annif projects.

`VOCAB-LANG` uses a vocabulary's labels, and `VOCAB:CORPUS-LANG` also uses a training corpus.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from typing_extensions import TypedDict

from kosgraph.errors import NotFoundError
from kosgraph.graph.cache import Key
from kosgraph.graph.catalog import Catalog
from kosgraph.graph.connection import Graph
from kosgraph.ontology.thesaurus import Thesaurus
from kosgraph.queries.subjects.training_set import training_set
from kosgraph.store.thesauri import thesaurus
from kosgraph.text.languages import UNDETERMINED, primary


class AnnifVocab(TypedDict):
    vocab_id: str
    languages: list[str]
    size: int
    loaded: bool


class AnnifBackend(TypedDict):
    backend_id: str


class AnnifProject(TypedDict):
    project_id: str
    name: str
    language: str
    backend: AnnifBackend
    vocab: AnnifVocab
    vocab_language: str
    is_trained: bool
    modification_time: str | None
    metadata_fields: list[str]


class Project(NamedTuple):
    """A name cannot contain a colon, nor a language a hyphen, so a project id is unambiguous."""

    vocabulary: Thesaurus
    corpus: str | None
    language: str

    def describe(self) -> AnnifProject:
        vocab, corpus = self.vocabulary.name, self.corpus
        source = f"learned from {corpus}" if corpus else "by its labels"
        return {
            "project_id": f"{vocab}{f':{corpus}' if corpus else ''}-{self.language}",
            "name": f"{vocab} ({self.language}), {source}",
            "language": self.language,
            "backend": {"backend_id": "kosgraph"},
            "vocab": _describe(self.vocabulary),
            "vocab_language": self.vocabulary.preferred(0, self.language).lang or self.language,
            "is_trained": True,
            "modification_time": None,
            "metadata_fields": [],
        }


def _describe(vocabulary: Thesaurus) -> AnnifVocab:
    return {
        "vocab_id": vocabulary.name,
        "languages": sorted(vocabulary.languages),
        "size": int((~vocabulary.deprecated).sum()),
        "loaded": True,
    }


def describe_vocabularies(graph: Graph) -> list[AnnifVocab]:
    return [*map(_describe, _vocabularies(graph, graph.probe()))]


def _vocabularies(graph: Graph, catalog: Catalog) -> list[Thesaurus]:
    return [thesaurus(graph, catalog, entry.name) for entry in catalog.all("Vocabulary")]


def all_projects(graph: Graph) -> Iterator[Project]:
    """Yield the projects, trained ones first. A corpus without subjects has no projects."""
    catalog = graph.probe()
    for vocabulary in _vocabularies(graph, catalog):
        labelled = _label_languages(vocabulary)
        for corpus in catalog.corpora_indexed_by("Vocabulary", vocabulary.name):
            if trained := _training_languages(graph, catalog, vocabulary.name, corpus):
                languages = dict.fromkeys(trained + labelled)
                yield from (Project(vocabulary, corpus, language) for language in languages)
        yield from (Project(vocabulary, None, language) for language in labelled)


def split_project_id(project_id: str) -> tuple[str, str, str]:
    """Return the vocabulary, the corpus (or an empty string) and the language."""
    source, _, language = project_id.rpartition("-")
    vocab, _, corpus = source.partition(":")
    return vocab, corpus, language


def find_project(graph: Graph, project_id: str) -> Project:
    vocab, corpus, language = split_project_id(project_id)
    catalog = graph.probe()
    if catalog.find("Vocabulary", vocab) and (not corpus or catalog.find("Corpus", corpus)):
        vocabulary = thesaurus(graph, catalog, vocab)
        if primary(language) in _label_languages(vocabulary) or (
            corpus and primary(language) in _training_languages(graph, catalog, vocab, corpus)
        ):
            return Project(vocabulary, corpus or None, language)
    raise NotFoundError(f"There is no project {project_id!r}. /v1/projects lists them.")


def project_names(graph: Graph, project_id: str) -> tuple[str, str | None, str]:
    """Like `find_project`, but cached, which saves one probe for each suggestion."""
    vocab, corpus, language = split_project_id(project_id)
    key = Key("Vocabulary", vocab, f"project in {language}", (("Corpus", corpus),))
    graph.cache.memo(key, "", lambda: find_project(graph, project_id).language)
    return vocab, corpus or None, language


def _label_languages(vocabulary: Thesaurus) -> list[str]:
    return vocabulary.languages or [UNDETERMINED]


def _training_languages(graph: Graph, catalog: Catalog, vocab: str, corpus: str) -> list[str]:
    """Return the languages of the documents that have subjects, most frequent first."""
    source = training_set(graph, catalog, vocab, corpus)
    counts = Counter(source.corpus.languages[source.documents].tolist())
    return [language for language, _ in counts.most_common()]
