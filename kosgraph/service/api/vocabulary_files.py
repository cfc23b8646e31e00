"""Checking and comparing vocabularies. On files these need no database."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import astuple, fields
from typing import TYPE_CHECKING, Protocol, TypeAlias, Unpack, runtime_checkable

from kosgraph.bulk import in_bulk
from kosgraph.exports import write_csv
from kosgraph.loaders.formats.files import FilePath
from kosgraph.loaders.formats.vocabularies import ReadOptions, Source, read_vocabulary
from kosgraph.ontology.diff import Change, VocabularyDiff, compare
from kosgraph.ontology.facts import Facts

if TYPE_CHECKING:
    from kosgraph.ontology.checks import CheckReport
    from kosgraph.ontology.skos import Skos


@runtime_checkable
class Loaded(Protocol):
    """A `Vocabulary` in a graph."""

    def _facts(self) -> Facts: ...
    def _documents(self, uris: list[str]) -> dict[str, int]: ...


Edition: TypeAlias = "Loaded | Source | Sequence[Source]"


@in_bulk()
def check_vocabulary(
    *sources: Source, output: FilePath | None = None, **options: Unpack[ReadOptions]
) -> CheckReport:
    """Check files or rdflib graphs as one vocabulary. `output` gets every finding as CSV."""
    return checked(read_vocabulary(sources, **options), options.get("lang"), output)


@in_bulk()
def diff_vocabularies(
    old: Edition, new: Edition, *, output: FilePath | None = None, **options: Unpack[ReadOptions]
) -> VocabularyDiff:
    """Compare two versions, each a file, a list of files, an rdflib graph or a `Vocabulary`."""

    def facts_of(edition: Edition) -> Facts:
        if isinstance(edition, Loaded):
            return edition._facts()
        sources = (
            edition if isinstance(edition, Sequence) and not isinstance(edition, str) else [edition]
        )
        return read_vocabulary(sources, **options).facts()

    diff = compare(facts_of(old), facts_of(new), options.get("lang"))
    if loaded := next((one for one in (old, new) if isinstance(one, Loaded)), None):
        diff = diff.with_documents(loaded._documents(sorted({c.uri for c in diff.changes})))
    if output:
        write_csv(output, [field.name for field in fields(Change)], map(astuple, diff.changes))
    return diff


def checked(source: Skos, lang: str | None, output: FilePath | None) -> CheckReport:
    from kosgraph.ontology.checks import run_checks

    report = run_checks(source, lang)
    if output:
        fixes = {group.check: (group.title, group.fix) for group in report.summary}
        rows = (
            (
                f.check,
                f.severity,
                "\n".join(f.concepts),
                "\n".join(f.labels),
                f.detail,
                *fixes[f.check],
            )
            for f in report.findings
        )
        write_csv(
            output, ("check", "severity", "concepts", "labels", "detail", "title", "fix"), rows
        )
    return report
