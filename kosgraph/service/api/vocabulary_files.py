"""Checking and comparing vocabularies. Files need no database for this."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import astuple, fields, replace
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
class LoadedVocabulary(Protocol):
    """A `Vocabulary` in a graph."""

    def _facts(self) -> Facts: ...
    def _documents(self, uris: list[str]) -> dict[str, int]: ...


Edition: TypeAlias = "LoadedVocabulary | Source | Sequence[Source]"


@in_bulk()
def check_vocabulary(
    *sources: Source, output: FilePath | None = None, **options: Unpack[ReadOptions]
) -> CheckReport:
    """Run the SKOS quality checks on files or rdflib graphs, without a database.

    Args:
        *sources: RDF files, CSV or TSV tables, or rdflib graphs. They form one vocabulary.
        output: A CSV file to write every finding to.
        **options: How to read the files. See `ReadOptions`.
    """
    return checked(read_vocabulary(sources, **options), options.get("lang"), output)


@in_bulk()
def diff_vocabularies(
    old: Edition, new: Edition, *, output: FilePath | None = None, **options: Unpack[ReadOptions]
) -> VocabularyDiff:
    """List the changes between two versions of a vocabulary. Files need no database.

    Args:
        old: A file, a list of files, an rdflib graph or a `Vocabulary`.
        new: The newer version, in any of the same forms.
        output: A CSV file to write every change to.
        **options: How to read the files. See `ReadOptions`.
    """

    def facts_of(version: Edition) -> Facts:
        if isinstance(version, LoadedVocabulary):
            return version._facts()
        if isinstance(version, str) or not isinstance(version, Sequence):
            version = [version]
        return read_vocabulary(version, **options).facts()

    diff = compare(facts_of(old), facts_of(new), options.get("lang"))
    if loaded := next((one for one in (old, new) if isinstance(one, LoadedVocabulary)), None):
        counts = loaded._documents(sorted({change.uri for change in diff.changes}))
        changes = (replace(one, documents=counts.get(one.uri, 0)) for one in diff.changes)
        diff = replace(diff, changes=tuple(changes))
    if output:
        write_csv(output, [field.name for field in fields(Change)], map(astuple, diff.changes))
    return diff


def checked(source: Skos, lang: str | None, output: FilePath | None) -> CheckReport:
    from kosgraph.ontology.checks import run_checks

    report = run_checks(source, lang)
    if output:
        header = "check", "severity", "concepts", "labels", "detail", "title", "fix"
        advice = {group.check: (group.title, group.fix) for group in report.summary}
        join = "\n".join
        rows = (
            (f.check, f.severity, join(f.concepts), join(f.labels), f.detail, *advice[f.check])
            for f in report.findings
        )
        write_csv(output, header, rows)
    return report
