"""A dictionary: loading it, looking words up, and dropping it."""

from collections.abc import Iterable, Sequence

from kosgraph.blocks import Block
from kosgraph.errors import listed, require_confirmation
from kosgraph.graph.catalog import Catalog, Entry, check_name
from kosgraph.graph.connection import Graph
from kosgraph.loaders.dictionary import drop_dictionary, write_dictionary
from kosgraph.loaders.formats.files import FilePath
from kosgraph.queries.dictionary_lookup import Lookup, look_up
from kosgraph.records import Record, Results, shortened
from kosgraph.service.api.handle import Handle
from kosgraph.store.dictionaries import dictionary
from kosgraph.text.languages import language_of


class DictionarySummary(Record):
    """A description of a dictionary.

    Attributes:
        entries: The number of distinct rows, terms or sentences with their translations. A
            headword of FreeDict or CC-CEDICT counts once for each translation.
        corpora: The corpora that are indexed by the dictionary.
    """

    name: str
    entries: int
    languages: tuple[str, ...]
    corpora: tuple[str, ...]


class DictionaryLoad(DictionarySummary):
    """The result of loading a dictionary.

    Attributes:
        changed: False if the dictionary already had exactly these entries.
        example: One entry, by language, which shows whether the languages are the right way round.
    """

    changed: bool
    example: dict[str, str]

    def blocks(self) -> Iterable[Block]:
        entries = "1 entry" if self.entries == 1 else f"{self.entries:,} entries"
        state = "has" if self.changed else "is unchanged, with"
        yield f"The dictionary {self.name} {state} {entries} in {listed(self.languages, 10)}."
        shown = [f"{shortened(text, 40)} ({lang})" for lang, text in self.example.items()]
        yield f"For example: {' = '.join(shown[:3])}"
        if not self.corpora:
            yield f"To use it, run `kosgraph corpus index CORPUS --dictionary {self.name}`."


class DictionaryDrop(Record):
    """The report of a dropped dictionary, with the corpora that were indexed by it."""

    dictionary: str
    corpora: tuple[str, ...]

    def blocks(self) -> Iterable[Block]:
        yield f"Dropped the dictionary {self.dictionary}."


class DictionaryHandle(Handle):
    """Words or sentences with their translations. Get it with `kg.dictionary(name)`.

    A corpus that is indexed by a dictionary uses it to search and suggest across languages.
    """

    kind = "Dictionary"

    def load(
        self,
        *files: FilePath,
        langs: str | Sequence[str] | None = None,
        encoding: str | None = None,
    ) -> DictionaryLoad:
        """Create the dictionary from files, or replace all of its entries.

        Args:
            *files: FreeDict's dictd or TEI files, CC-CEDICT, TBX, TMX or word lists. Give texts
                that are aligned line by line as `FILE@LANGUAGE`. Files may be compressed.
            langs: The languages of a file that does not name them, in its order: `"de,en"` or
                a list. Of a TBX or TMX file, only these languages are kept.
            encoding: The files' encoding, if it is not UTF-8 or UTF-16.

        Raises:
            InputError: A file cannot be read. Nothing was changed.
        """
        from kosgraph.loaders.formats.dictionaries import read_dictionary

        check_name("Dictionary", self.name)
        tables = read_dictionary(files, langs, encoding)
        with self._graph.lock("Dictionary", self.name) as catalog:
            changed = write_dictionary(self._graph, catalog, self.name, tables)
            summary = self.summary()
        middle = {lang: cells[len(cells) // 2] for lang, cells in tables[0].items()}
        example = {lang: cell.partition("\t")[0] for lang, cell in middle.items() if cell}
        return DictionaryLoad(**vars(summary), changed=changed, example=example)

    def summary(self) -> DictionarySummary:
        """Return the dictionary's size and languages, and the corpora that use it."""
        catalog = self._graph.probe()
        return _summary(catalog, catalog.get("Dictionary", self.name))

    def lookup(self, word: str, *, lang: str | None = None) -> Lookup:
        """Find a word's translations. If it has none, find phrases and sentences that contain it.

        Args:
            word: A word or a phrase. Case does not matter.
            lang: The word's language. By default, all of the dictionary's are tried.

        Example:
            for entry in kg.dictionary("demo").lookup("desierto"):
                print(entry.translation_lang, entry.translations)
        """
        found = dictionary(self._graph, self._graph.probe(), self.name)
        return look_up(found, word, language_of(lang) if lang else None)

    def drop(self, *, confirm: bool = False) -> DictionaryDrop:
        """Delete the dictionary. The corpora that were indexed by it stop using it.

        Args:
            confirm: Must be true. Otherwise `ConfirmationError` says what would be lost.
        """
        with self._graph.lock("Dictionary", self.name) as catalog:
            if ("Dictionary", self.name) not in catalog.entries:
                catalog.get("Dictionary", self.name)
            corpora = catalog.corpora_indexed_by("Dictionary", self.name)
            users = f", which is used by {listed(corpora)}" if corpora else ""
            require_confirmation(confirm, f"This deletes the dictionary {self.name}{users}.")
            drop_dictionary(self._graph, self.name)
        return DictionaryDrop(self.name, tuple(corpora))


def list_dictionaries(graph: Graph) -> Results[DictionarySummary]:
    catalog = graph.probe()
    return Results(tuple(_summary(catalog, entry) for entry in catalog.all("Dictionary")))


def _summary(catalog: Catalog, entry: Entry) -> DictionarySummary:
    corpora = catalog.corpora_indexed_by("Dictionary", entry.name)
    return DictionarySummary(
        entry.name, entry.properties["size"], tuple(entry.properties["languages"]), tuple(corpora)
    )
