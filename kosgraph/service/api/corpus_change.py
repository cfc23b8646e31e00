"""The report of a change to a corpus."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from kosgraph.errors import listed
from kosgraph.records import Block, Record, facts


@dataclass(frozen=True)
class CorpusChange(Record):
    """`documents` is the corpus's size afterwards; `languages` counts the input's documents."""

    corpus: str
    documents: int
    added: int = 0
    replaced: int = 0
    unchanged: int = 0
    removed: int = 0
    reindexed: int = 0
    languages: dict[str, int] = field(default_factory=dict)
    without_text: int = 0
    repeated_ids: int = 0
    repeated_examples: tuple[str, ...] = ()
    unknown_subjects: int = 0
    unknown_examples: tuple[str, ...] = ()

    def blocks(self) -> Iterable[Block]:
        yield f"The corpus {self.corpus} has {self.documents:,} documents."
        shown = {
            "added": self.added,
            "replaced": self.replaced,
            "unchanged": self.unchanged,
            "removed": self.removed,
            "indexed anew": self.reindexed,
            "languages": self.languages,
            "skipped, no text": self.without_text,
            "repeated ids": self.repeated_ids
            and f"{self.repeated_ids:,}, the last of each kept: {listed(self.repeated_examples)}",
            "unknown subjects": self.unknown_subjects
            and f"{self.unknown_subjects:,}, kept until a vocabulary of the corpus has them: "
            f"{listed(self.unknown_examples)}",
        }
        yield facts({name: value for name, value in shown.items() if value})
