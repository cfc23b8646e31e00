"""A vocabulary: loading, browsing, checking and exporting it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from kosgraph.graph.catalog import check_name
from kosgraph.graph.connection import Graph
from kosgraph.ontology.stored import thesaurus
from kosgraph.records import Record, Results
from kosgraph.service.api.handle import Handle, require_confirmation, several

if TYPE_CHECKING:
    from kosgraph.loaders.files import FilePath
    from kosgraph.loaders.vocabulary_files import Source
    from kosgraph.service.api.vocabulary_loading import VocabularyChange


@dataclass(frozen=True)
class VocabularySummary(Record):
    """`concepts` counts the live ones; `corpora` are those that it indexes."""

    name: str
    concepts: int
    deprecated: int
    labels: int
    languages: tuple[str, ...]
    corpora: tuple[str, ...]


def list_vocabularies(graph: Graph) -> Results[VocabularySummary]:
    catalog = graph.probe()
    found = (thesaurus(graph, catalog, entry.name) for entry in catalog.all("Vocabulary"))
    return Results(
        tuple(
            VocabularySummary(
                one.name,
                int((~one.deprecated).sum()),
                int(one.deprecated.sum()),
                len(one.labels.text),
                tuple(sorted(set(one.labels.lang) - {""})),
                tuple(catalog.corpora_indexed_by("Vocabulary", one.name)),
            )
            for one in found
        )
    )


class Vocabulary(Handle):
    kind = "Vocabulary"

    def load(
        self,
        *sources: Source,
        lang: str | None = None,
        type: str | Sequence[str] = (),
        label: str | Sequence[str] = (),
        context: FilePath | Sequence[FilePath] = (),
        encoding: str | None = None,
        dry_run: bool = False,
        confirm: bool = False,
    ) -> VocabularyChange:
        """Load files or rdflib graphs as this vocabulary, or as its new version.

        `lang` is for labels without a tag, and `FILE@lang` says so for one file. `type` names the
        type whose instances are the concepts, `label` a property that names them, and `context`
        a local copy of a JSON-LD context.
        """
        from kosgraph.loaders.vocabulary import version_of
        from kosgraph.loaders.vocabulary_files import read_vocabulary
        from kosgraph.service.api.vocabulary_loading import load_version

        check_name("Vocabulary", self.name)
        version = version_of(
            read_vocabulary(
                sources,
                lang=lang,
                types=several(type),
                labels=several(label),
                contexts=context if isinstance(context, list | tuple) else [context],
                encoding=encoding,
            )
        )
        return load_version(self._graph, self.name, version, dry_run=dry_run, confirm=confirm)

    def drop(self, *, confirm: bool = False) -> VocabularyChange:
        from kosgraph.loaders.vocabulary_removal import drop_vocabulary
        from kosgraph.service.api.indexing import forget_vocabulary
        from kosgraph.service.api.vocabulary_loading import VocabularyChange

        with self._graph.lock("Vocabulary", self.name) as catalog:
            if ("Vocabulary", self.name) not in catalog.entries:
                catalog.get("Vocabulary", self.name)
            require_confirmation(confirm, f"This deletes the vocabulary {self.name}.")
            forget_vocabulary(self._graph, self.name)
            drop_vocabulary(self._graph, self.name)
        return VocabularyChange(self.name, 0)
