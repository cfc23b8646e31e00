"""A corpus: loading and changing its documents. Its questions are in `sets` and `search`."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import astuple

from kosgraph.arrays import several
from kosgraph.bulk import in_bulk
from kosgraph.errors import InputError, NotFoundError, listed
from kosgraph.graph.axes import remove_outdated_scores
from kosgraph.graph.cache import digest
from kosgraph.graph.catalog import Catalog, check_name
from kosgraph.graph.documents import Document, document, document_count, document_ids, missing_ids
from kosgraph.loaders.corpus import create_corpus, overwritten_user_nodes, write_documents
from kosgraph.loaders.corpus_export import export_corpus
from kosgraph.loaders.corpus_files import Source, as_documents, fingerprint, read_documents
from kosgraph.loaders.corpus_index import link_vocabularies
from kosgraph.loaders.corpus_removal import drop_corpus, remove_documents
from kosgraph.loaders.fields import Fields
from kosgraph.loaders.files import FilePath
from kosgraph.loaders.staging import Staging
from kosgraph.queries.corpus_summary import CorpusDetails, describe_corpus
from kosgraph.service.api.corpus_change import CorpusChange, CorpusDrop
from kosgraph.service.api.handle import require_confirmation
from kosgraph.service.api.indexing import all_thesauri, catch_up, index_vocabularies
from kosgraph.service.api.last_load import remember_load, repeated_load
from kosgraph.service.api.search import SearchQuestions
from kosgraph.service.api.sets import SetQuestions
from kosgraph.service.api.space_index import index_spaces, renew_exemplars
from kosgraph.text.languages import language_tag

_EXAMPLES = 5
_FEW_DOCUMENTS = 100
_NAME_THE_TEXT = "Name the text's field with --text."


class Corpus(SetQuestions, SearchQuestions):
    kind = "Corpus"

    def load(
        self,
        *files: FilePath,
        lang: str | None = None,
        text: str | Sequence[str] = (),
        id: str | None = None,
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
        graph, indexes = self._graph, (several(vocab), several(space))
        request = digest(fingerprint(files), astuple(fields), encoding, indexes, sync)
        if repeated := repeated_load(graph, graph.probe(), self.name, request):
            return repeated
        return self._write(
            read_documents(files, fields, encoding), *indexes, sync, confirm, request
        )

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
        return self._write(found, several(vocab), several(space), sync, confirm)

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

    @in_bulk()
    def index(
        self, *, vocab: str | Sequence[str] = (), space: str | Sequence[str] = ()
    ) -> CorpusChange:
        """Index by more vocabularies or spaces. With neither, renew all edges from the texts."""
        graph, spaces = self._graph, several(space)
        everything = not vocab and not spaces
        if everything:
            for vocabulary in graph.probe().get("Corpus", self.name).indexed_by("Vocabulary"):
                renew_exemplars(graph, vocabulary=vocabulary)
        with graph.lock("Corpus", self.name) as catalog:
            entry = catalog.get("Corpus", self.name)
            _require(catalog, several(vocab), spaces)
            thesauri = all_thesauri(graph, catalog, self.name, several(vocab))
            renewal = index_vocabularies(graph, entry, thesauri, everything=everything)
            catch_up(graph, self.name)
            if everything:
                remove_outdated_scores(graph, catalog, self.name)
            index_spaces(graph, self.name, spaces, everything=everything)
            return CorpusChange(
                self.name,
                document_count(graph, self.name),
                reindexed=renewal.documents,
                unknown_subjects=renewal.unknown_subjects.total(),
                unknown_examples=_examples(renewal.unknown_subjects),
            )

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

    @in_bulk()
    def _write(
        self,
        found: Iterable[Document],
        vocabularies: list[str],
        spaces: list[str],
        sync: bool,
        confirm: bool,
        request: str | None = None,
    ) -> CorpusChange:
        graph, name = self._graph, self.name
        check_name("Corpus", name)
        _require(graph.probe(), vocabularies, spaces)
        with Staging(found) as staging, graph.lock("Corpus", name) as catalog:
            if staging.empty and not staging:
                remedy = _NAME_THE_TEXT if request else Fields.remedy
                raise InputError(f"No document has any text. {remedy}")
            thesauri = all_thesauri(graph, catalog, name, vocabularies)
            surplus = self._surplus(staging, confirm) if sync else []
            if catalog.find("Corpus", name) and (
                own := overwritten_user_nodes(graph, name, staging)
            ):
                loss = f"This overwrites properties of nodes that you created: {listed(own)}."
                require_confirmation(confirm, loss)
            # A back end's small additions neither count as a load nor complete one.
            tracked = request is not None or len(staging) > _FEW_DOCUMENTS
            if not catalog.find("Corpus", name):
                start = {"lang": staging.commonest_language(), "unfinished": tracked or None}
                create_corpus(graph, catalog, name, start)
                link_vocabularies(graph, name, thesauri, up_to_date=True)
                catalog = graph.probe()
            elif tracked:
                self._mark_unfinished(True)
            renewal = index_vocabularies(graph, catalog.get("Corpus", name), thesauri)
            tally = write_documents(graph, catalog, name, staging, thesauri)
            removed = remove_documents(graph, name, surplus)
            catch_up(graph, name)
            index_spaces(graph, name, spaces)
            if tracked:
                self._mark_unfinished(None)
            change = CorpusChange(
                name,
                document_count(graph, name),
                added=tally.added,
                replaced=tally.replaced,
                unchanged=tally.unchanged,
                removed=removed,
                reindexed=renewal.documents,
                languages=dict(tally.languages.most_common()),
                guessed_languages=staging.guessed,
                without_text=staging.empty,
                only_titles=staging.only_titles,
                metadata=tuple(sorted(staging.meta_names)),
                repeated_ids=len(staging.repeated),
                repeated_examples=_examples(Counter(staging.repeated)),
                unknown_subjects=tally.unknown_subjects.total(),
                unknown_examples=_examples(tally.unknown_subjects),
            )
            if request:
                remember_load(graph, catalog.epoch, request, change)
            return change

    def _surplus(self, staging: Staging, confirm: bool) -> list[str]:
        stored = document_ids(self._graph, self.name) if self.exists() else []
        surplus = [id_ for id_ in stored if id_ not in staging]
        if 2 * len(surplus) > len(stored):
            loss = f"This removes {len(surplus):,} of the {len(stored):,} documents of {self.name}."
            require_confirmation(confirm, loss)
        return surplus

    def _mark_unfinished(self, unfinished: bool | None) -> None:
        self._graph.write(lambda tx: tx.annotate("Corpus", self.name, {"unfinished": unfinished}))


def _require(catalog: Catalog, vocabularies: list[str], spaces: list[str]) -> None:
    for vocabulary in vocabularies:
        catalog.get("Vocabulary", vocabulary)
    for space in spaces:
        catalog.get("Space", space)


def _examples(counts: Counter[str]) -> tuple[str, ...]:
    return tuple(name for name, _ in counts.most_common(_EXAMPLES))
