"""A corpus: loading and changing its documents. Its questions are in `sets` and `search`."""

from collections.abc import Iterable, Sequence
from dataclasses import astuple

from kosgraph.arrays import several
from kosgraph.errors import InputError, NotFoundError, listed, require_confirmation
from kosgraph.graph.cache import digest
from kosgraph.indexing.changes.corpus import LoadOptions, index_corpus, load_documents
from kosgraph.indexing.changes.corpus_report import CorpusChange, CorpusDrop
from kosgraph.indexing.changes.repeated_load import repeated_load
from kosgraph.loaders.corpus.export import export_corpus
from kosgraph.loaders.corpus.removal import drop_corpus, remove_documents
from kosgraph.loaders.formats.documents import Source, as_documents, fingerprint, read_documents
from kosgraph.loaders.formats.fields import Fields
from kosgraph.loaders.formats.files import FilePath
from kosgraph.queries.corpus_summary import CorpusDetails, describe_corpus
from kosgraph.service.api.search import SearchQuestions
from kosgraph.service.api.sets import SetQuestions
from kosgraph.store.documents import Document, document, document_count, missing_ids
from kosgraph.text.languages import language_tag

_NAME_THE_TEXT = "Name the text's field with --text."


class Corpus(SetQuestions, SearchQuestions):
    kind = "Corpus"

    def load(
        self,
        *files: FilePath,
        lang: str | None = None,
        text: str | Sequence[str] = (),
        id: str | None = None,
        format: str | None = None,
        encoding: str | None = None,
        vocab: str | Sequence[str] = (),
        space: str | Sequence[str] = (),
        sync: bool = False,
        confirm: bool = False,
    ) -> CorpusChange:
        """Add the documents of files and folders, or replace them by id.

        `text` and `id` name fields, and `lang` is for documents without a `lang` field. The
        corpus remembers each `vocab` and `space`. `sync` removes what the files lack.
        """
        if not files:
            raise InputError("Name at least one file or folder to load.")
        fields = Fields(tuple(several(text)), id, lang and language_tag(lang), _NAME_THE_TEXT)
        graph, options = self._graph, LoadOptions(several(vocab), several(space), sync, confirm)
        request = digest(fingerprint(files), astuple(fields), encoding, format, options[:3])
        if repeated := repeated_load(graph, graph.probe(), self.name, request):
            return repeated
        documents = read_documents(files, fields, encoding, format)
        return load_documents(graph, self.name, documents, options, fields.remedy, request)

    def add(
        self,
        documents: Iterable[Source],
        *,
        lang: str | None = None,
        vocab: str | Sequence[str] = (),
        space: str | Sequence[str] = (),
        sync: bool = False,
        confirm: bool = False,
    ) -> CorpusChange:
        """Like `load`, for `Document`s, mappings with a file's fields, or plain texts."""
        found = as_documents(documents, Fields(lang=lang and language_tag(lang)))
        options = LoadOptions(several(vocab), several(space), sync, confirm)
        return load_documents(self._graph, self.name, found, options, Fields.remedy)

    def remove(self, ids: str | Iterable[str | int]) -> CorpusChange:
        """Remove documents by id. If one is unknown, none is removed."""
        wanted = sorted(set(map(str, several(ids))))
        with self._graph.lock("Corpus", self.name) as catalog:
            catalog.get("Corpus", self.name)
            if missing := missing_ids(self._graph, self.name, wanted):
                raise NotFoundError(
                    f"The corpus {self.name} has no document {listed([repr(m) for m in missing])}."
                )
            removed = remove_documents(self._graph, self.name, wanted)
            return CorpusChange(self.name, document_count(self._graph, self.name), removed=removed)

    def index(
        self, *, vocab: str | Sequence[str] = (), space: str | Sequence[str] = ()
    ) -> CorpusChange:
        """Index by more vocabularies or spaces. With neither, renew all edges from the texts."""
        return index_corpus(self._graph, self.name, several(vocab), several(space))

    def show(self) -> CorpusDetails:
        return describe_corpus(self._graph, self._graph.probe(), self.name)

    def document(self, id: str) -> Document:
        self._graph.probe().get("Corpus", self.name)
        return document(self._graph, self.name, id)

    def export(self, file: FilePath) -> CorpusChange:
        """Write the documents as JSON Lines that `load` reads back; `.gz` compresses."""
        self._graph.probe().get("Corpus", self.name)
        return CorpusChange(self.name, export_corpus(self._graph, self.name, file))

    def drop(self, *, confirm: bool = False) -> CorpusDrop:
        with self._graph.lock("Corpus", self.name) as catalog:
            if ("Corpus", self.name) not in catalog.entries:
                catalog.get("Corpus", self.name)
            count = document_count(self._graph, self.name)
            loss = f"This deletes the corpus {self.name} and its {count:,} documents."
            require_confirmation(confirm, loss)
            drop_corpus(self._graph, self.name)
        return CorpusDrop(self.name, count)
