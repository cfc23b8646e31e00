"""A corpus: loading and changing its documents. Its queries are in `sets` and `search`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple
from typing import Any, overload

from kosgraph.arrays import several
from kosgraph.errors import InputError, NotFoundError, listed, require_confirmation
from kosgraph.graph.cache import digest
from kosgraph.indexing.changes.corpus import LoadOptions, index_corpus, load_documents
from kosgraph.indexing.changes.corpus_report import CorpusChange, CorpusDrop
from kosgraph.indexing.changes.embeddings import embedding_load
from kosgraph.indexing.changes.repeated_load import repeated_load
from kosgraph.loaders.corpus.export import export_corpus
from kosgraph.loaders.corpus.metadata_changes import change_metadata
from kosgraph.loaders.corpus.removal import drop_corpus, remove_documents
from kosgraph.loaders.formats.documents import Source, as_documents, fingerprint, read_documents
from kosgraph.loaders.formats.fields import Fields, metadata_changes
from kosgraph.loaders.formats.files import FilePath
from kosgraph.queries.corpus_summary import CorpusDetails, describe_corpus
from kosgraph.queries.document_details import DocumentDetails, describe_document
from kosgraph.service.api.search_batches import SearchBatches
from kosgraph.service.api.sets import SetQuestions
from kosgraph.store.documents import Document, document, document_count, missing_ids
from kosgraph.store.embeddings import supplied_space
from kosgraph.text.languages import language_tag

_NAME_THE_TEXT = "Name the text's field with --text."


class Corpus(SetQuestions, SearchBatches):
    """A named collection of documents. Get it with `kg.corpus(name)`; the first load creates it.

    Example:
        corpus = kg.corpus("demo")
        print(corpus.show().documents)
    """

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
        embedding: str | None = None,
        dictionary: str | Sequence[str] = (),
        sync: bool = False,
        confirm: bool = False,
    ) -> CorpusChange:
        """Add the documents in files and folders, or replace stored documents with the same id.

        Args:
            *files: Files or folders. Files may be compressed.
            lang: The language of documents without a `lang` field. By default it is detected.
            text: The fields that contain the text. The default is `text`.
            id: The field that contains the id. The default is `id`, `_id` or `document_id`.
            format: The files' format, such as `json`, `table`, `annif` or `text`. By default it
                is detected for each file.
            encoding: The files' encoding, if it is not UTF-8 or UTF-16.
            vocab: Vocabularies to index the corpus by. The corpus remembers them.
            space: Vector spaces to index the corpus by. The corpus remembers them.
            embedding: The field with each document's vector, computed elsewhere. The vectors are
                kept in `space`, which is created if it is new. The corpus remembers the field.
            dictionary: Dictionaries to translate queries with. The corpus remembers them.
            sync: Also remove the stored documents that are not in the files.
            confirm: Continue even if `sync` removes more than half of the documents, or if the
                load overwrites nodes that you created in Cypher.

        Raises:
            InputError: A file cannot be read. Nothing was changed.
            ConfirmationError: The load would lose data, and `confirm` is false.
        """
        if not files:
            raise InputError("Name at least one file or folder to load.")
        graph, catalog = self._graph, self._graph.probe()
        embeddings = embedding_load(graph, catalog, self.name, several(space), embedding)
        named = tuple(several(text)), id, lang and language_tag(lang)
        fields = Fields(*named, _NAME_THE_TEXT, embedding=embeddings.field if embeddings else None)
        options = LoadOptions(several(vocab), several(space), several(dictionary), sync, confirm)
        request = digest(
            fingerprint(files), astuple(fields), encoding, format, embedding, options[:-1]
        )
        if repeated := repeated_load(graph, catalog, self.name, request):
            return repeated
        documents = read_documents(files, fields, encoding, format)
        return load_documents(
            graph, self.name, documents, options, fields.remedy, request, embeddings
        )

    def add(
        self,
        documents: Iterable[Source],
        *,
        lang: str | None = None,
        vocab: str | Sequence[str] = (),
        space: str | Sequence[str] = (),
        embedding: str | None = None,
        dictionary: str | Sequence[str] = (),
        sync: bool = False,
        confirm: bool = False,
    ) -> CorpusChange:
        """Add documents from Python, or replace stored documents with the same id.

        Args:
            documents: `Document`s, mappings with the same fields as a file, plain texts, or a
                pandas, Polars or Arrow table.
            lang: The language of documents without their own. By default it is detected.
            vocab: Vocabularies to index the corpus by. The corpus remembers them.
            space: Vector spaces to index the corpus by. The corpus remembers them.
            embedding: The field with each document's vector, as in `load`.
            dictionary: Dictionaries to translate queries with. The corpus remembers them.
            sync: Also remove the stored documents that are not in `documents`.
            confirm: Continue even if data is lost, as in `load`.

        Example:
            notes = kg.corpus("example-notes")
            notes.add([{"id": "n1", "text": "The wheat failed."}], lang="en", vocab="demo")
            notes.drop(confirm=True)
        """
        graph = self._graph
        embeddings = embedding_load(graph, graph.probe(), self.name, several(space), embedding)
        field = embeddings.field if embeddings else None
        found = as_documents(documents, Fields(lang=lang and language_tag(lang), embedding=field))
        options = LoadOptions(several(vocab), several(space), several(dictionary), sync, confirm)
        return load_documents(graph, self.name, found, options, Fields.remedy, None, embeddings)

    def update(self, id: str, metadata: Mapping[str, Any]) -> CorpusChange:
        """Change some of a document's metadata. Its text is not analysed or encoded again.

        The result is the same as adding the document with the changed metadata. A later load of
        the document with other metadata therefore undoes it.

        Args:
            id: The document's id.
            metadata: The fields to set. None removes a field, and the other fields stay.

        Raises:
            NotFoundError: The corpus has no document with this id.

        Example:
            notes = kg.corpus("example-notes")
            notes.add([{"id": "n1", "text": "The wheat failed.", "draft": True}], lang="en")
            notes.update("n1", {"views": 120, "draft": None})
            notes.drop(confirm=True)
        """
        changes = metadata_changes(metadata)
        with self._graph.lock("Corpus", self.name) as catalog:
            catalog.get("Corpus", self.name)
            if (space := supplied_space(catalog, self.name)) and space.field in changes:
                raise InputError(f"{space.field!r} is the vector. To change it, add the document.")
            changed = int(change_metadata(self._graph, self.name, str(id), changes))
            count = document_count(self._graph, self.name)
        return CorpusChange(self.name, count, replaced=changed, unchanged=1 - changed)

    def remove(self, ids: str | Iterable[str | int], *, missing_ok: bool = False) -> CorpusChange:
        """Remove documents.

        Args:
            ids: One id or several.
            missing_ok: Ignore unknown ids, so that a removal can be repeated.

        Raises:
            NotFoundError: An id is unknown, and `missing_ok` is false. No document was removed.
        """
        wanted = sorted(set(map(str, several(ids))))
        with self._graph.lock("Corpus", self.name) as catalog:
            catalog.get("Corpus", self.name)
            if not missing_ok and (missing := missing_ids(self._graph, self.name, wanted)):
                unknown = listed([repr(id_) for id_ in missing])
                raise NotFoundError(f"The corpus {self.name} has no document {unknown}.")
            removed = remove_documents(self._graph, self.name, wanted)
            return CorpusChange(self.name, document_count(self._graph, self.name), removed=removed)

    def index(
        self,
        *,
        vocab: str | Sequence[str] = (),
        space: str | Sequence[str] = (),
        dictionary: str | Sequence[str] = (),
        without_dictionary: str | Sequence[str] = (),
        vectors: str | Sequence[str] = (),
        without_vectors: str | Sequence[str] = (),
    ) -> CorpusChange:
        """Index the corpus by more vocabularies, spaces or dictionaries, or else rebuild its edges.

        `Document` nodes that you created with this `corpus` name join it, or become a new corpus.

        Args:
            vocab: The names of loaded vocabularies.
            space: The names of loaded vector spaces.
            dictionary: The names of loaded dictionaries. No document is analysed again for them.
            without_dictionary: Dictionaries that the corpus stops using.
            vectors: Spaces in which each document also gets its vector as the property
                `vector_SPACE`, for use in Cypher. The corpus remembers them.
            without_vectors: Spaces whose `vector_SPACE` properties are removed.
        """
        names = vocab, space, dictionary, without_dictionary, vectors, without_vectors
        return index_corpus(self._graph, self.name, *map(several, names))

    @overload
    def show(self) -> CorpusDetails: ...
    @overload
    def show(self, id: str) -> DocumentDetails: ...
    def show(self, id: str | None = None) -> CorpusDetails | DocumentDetails:
        """Count the corpus's documents, languages, terms, mentions and subjects, or show one.

        Args:
            id: The document to show, with the words and offsets of its mentions.

        Example:
            for mention in kg.corpus("demo").show("en-01").mentions:
                print(mention.words, mention.concept)
        """
        if id is None:
            return describe_corpus(self._graph, self._graph.probe(), self.name)
        return describe_document(self._graph, self._graph.probe(), self.name, id)

    def document(self, id: str) -> Document:
        """Get one document.

        Args:
            id: The document's id.

        Example:
            print(kg.corpus("demo").document("en-01").title)
        """
        self._graph.probe().get("Corpus", self.name)
        return document(self._graph, self.name, id)

    def export(self, file: FilePath) -> CorpusChange:
        """Write the documents as JSON Lines, which `load` can read.

        Args:
            file: The file to write. It is compressed if its name ends in `.gz`.
        """
        catalog = self._graph.probe()
        catalog.get("Corpus", self.name)
        return CorpusChange(self.name, export_corpus(self._graph, catalog, self.name, file))

    def drop(self, *, confirm: bool = False) -> CorpusDrop:
        """Delete the corpus and all its documents.

        Args:
            confirm: Must be true. Otherwise `ConfirmationError` says what would be lost.
        """
        with self._graph.lock("Corpus", self.name) as catalog:
            if ("Corpus", self.name) not in catalog.entries:
                catalog.get("Corpus", self.name)
            count = document_count(self._graph, self.name)
            loss = f"This deletes the corpus {self.name} and its {count:,} documents."
            if supplied_space(catalog, self.name):
                loss += " kosgraph cannot compute their embeddings again."
            require_confirmation(confirm, loss)
            drop_corpus(self._graph, self.name)
        return CorpusDrop(self.name, count)
