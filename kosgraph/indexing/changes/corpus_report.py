"""The report of a change to a corpus."""

from collections.abc import Iterable
from dataclasses import field

from kosgraph.blocks import Block, facts
from kosgraph.errors import counted, listed
from kosgraph.records import Record


class CorpusChange(Record):
    """The report of a load, a removal or an indexing run.

    Attributes:
        documents: The size of the corpus afterwards.
        reindexed: Stored documents whose derived edges changed.
        languages: The number of input documents in each language.
        guessed_languages: Documents that were too short for reliable language detection.
        without_text: Rows that were skipped because they have neither text nor title.
        only_titles: Documents that have a title but no text.
        without_vector: After the first load with embeddings, the documents that have none.
        metadata: The names of the fields that became metadata.
        repeated_ids: Rows whose id occurred earlier in the input. The last row is kept.
        unknown_subjects: Subjects that none of the corpus's vocabularies contains.
    """

    corpus: str
    documents: int
    added: int = 0
    replaced: int = 0
    unchanged: int = 0
    removed: int = 0
    reindexed: int = 0
    languages: dict[str, int] = field(default_factory=dict)
    guessed_languages: int = 0
    without_text: int = 0
    only_titles: int = 0
    without_vector: int = 0
    metadata: tuple[str, ...] = ()
    repeated_ids: int = 0
    repeated_examples: tuple[str, ...] = ()
    unknown_subjects: int = 0
    unknown_examples: tuple[str, ...] = ()

    def blocks(self) -> Iterable[Block]:
        yield f"The corpus {self.corpus} has {counted(self.documents, 'document')}."
        shown = {
            "added": self.added,
            "replaced": self.replaced,
            "unchanged": self.unchanged,
            "removed": self.removed,
            "indexed again": self.reindexed,
            "languages": self.languages,
            "language guessed": self.guessed_languages
            and f"{self.guessed_languages:,}, too short to be sure. Use --lang if you know it.",
            "skipped, no text": self.without_text,
            "a title but no text": self.only_titles,
            "no vector": self.without_vector
            and f"{self.without_vector:,}, which only words can find. Load them with theirs.",
            "metadata, not searched": listed(self.metadata, 10),
            "repeated ids": self.repeated_ids
            and f"{self.repeated_ids:,}, the last of each kept: {listed(self.repeated_examples)}",
            "unknown subjects": self.unknown_subjects
            and f"{self.unknown_subjects:,}, kept until a vocabulary of the corpus has them: "
            f"{listed(self.unknown_examples)}",
        }
        yield facts({name: value for name, value in shown.items() if value})


class CorpusDrop(Record):
    """The report of a dropped corpus. `removed` is the number of its documents."""

    corpus: str
    removed: int

    def blocks(self) -> Iterable[Block]:
        yield f"Dropped the corpus {self.corpus} with its {counted(self.removed, 'document')}."
