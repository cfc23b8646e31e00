"""The graph as Annif's projects: `VOCAB-LANG` by labels, `VOCAB:CORPUS-LANG` with a corpus."""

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
from kosgraph.text.languages import UNDETERMINED


class Vocab(TypedDict):
    vocab_id: str
    languages: list[str]
    size: int
    loaded: bool


class Backend(TypedDict):
    backend_id: str


class ProjectInfo(TypedDict):
    project_id: str
    name: str
    language: str
    backend: Backend
    vocab: Vocab
    vocab_language: str
    is_trained: bool
    modification_time: str | None
    metadata_fields: list[str]


class Project(NamedTuple):
    """No name holds a colon and no language a hyphen, so an id reads in one way only."""

    vocabulary: Thesaurus
    corpus: str | None
    language: str

    def describe(self) -> ProjectInfo:
        vocab, corpus = self.vocabulary.name, self.corpus
        source = f"learned from {corpus}" if corpus else "by its labels"
        return {
            "project_id": f"{vocab}{f':{corpus}' if corpus else ''}-{self.language}",
            "name": f"{vocab} ({self.language}), {source}",
            "language": self.language,
            "backend": {"backend_id": "kosgraph"},
            "vocab": describe_vocabulary(self.vocabulary),
            "vocab_language": self.vocabulary.preferred(0, self.language).lang or self.language,
            "is_trained": True,
            "modification_time": None,
            "metadata_fields": [],
        }


def describe_vocabulary(vocabulary: Thesaurus) -> Vocab:
    return {
        "vocab_id": vocabulary.name,
        "languages": sorted(vocabulary.languages),
        "size": int((~vocabulary.deprecated).sum()),
        "loaded": True,
    }


def all_vocabularies(graph: Graph, catalog: Catalog) -> list[Thesaurus]:
    return [thesaurus(graph, catalog, entry.name) for entry in catalog.all("Vocabulary")]


def all_projects(graph: Graph) -> Iterator[Project]:
    """Those that learn come first. A corpus without subjects of the vocabulary gives none."""
    catalog = graph.probe()
    for vocabulary in all_vocabularies(graph, catalog):
        labelled = _labelled(vocabulary)
        for corpus in catalog.corpora_indexed_by("Vocabulary", vocabulary.name):
            if taught := _taught(graph, catalog, vocabulary.name, corpus):
                languages = dict.fromkeys(taught + labelled)
                yield from (Project(vocabulary, corpus, language) for language in languages)
        yield from (Project(vocabulary, None, language) for language in labelled)


def split_project_id(project_id: str) -> tuple[str, str, str]:
    """The vocabulary, the corpus (or an empty string) and the language."""
    source, _, language = project_id.rpartition("-")
    vocab, _, corpus = source.partition(":")
    return vocab, corpus, language


def find_project(graph: Graph, project_id: str) -> Project:
    vocab, corpus, language = split_project_id(project_id)
    catalog = graph.probe()
    if catalog.find("Vocabulary", vocab) and (not corpus or catalog.find("Corpus", corpus)):
        vocabulary = thesaurus(graph, catalog, vocab)
        if language in _labelled(vocabulary) or (
            corpus and language in _taught(graph, catalog, vocab, corpus)
        ):
            return Project(vocabulary, corpus or None, language)
    raise NotFoundError(f"There is no project {project_id!r}. /v1/projects lists them.")


def project_names(graph: Graph, project_id: str) -> tuple[str, str | None, str]:
    """Like `find_project`, but cached, which spares each suggestion a second probe."""
    vocab, corpus, language = split_project_id(project_id)
    key = Key("Vocabulary", vocab, f"project in {language}", (("Corpus", corpus),))
    graph.cache.memo(key, "", lambda: find_project(graph, project_id).language)
    return vocab, corpus or None, language


def _labelled(vocabulary: Thesaurus) -> list[str]:
    return vocabulary.languages or [UNDETERMINED]


def _taught(graph: Graph, catalog: Catalog, vocab: str, corpus: str) -> list[str]:
    """The languages of the documents that have subjects, the commonest first."""
    source = training_set(graph, catalog, vocab, corpus)
    counts = Counter(source.corpus.languages[source.documents].tolist())
    return [language for language, _ in counts.most_common()]
