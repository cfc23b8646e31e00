"""The offline checks of qSKOS and SKOS's integrity conditions.

Each check is declared once, with its severity and its remedy, in `labels`, `links` or `schemes`.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from kosgraph.blocks import Block, Table
from kosgraph.ontology.checks import labels, links, schemes
from kosgraph.ontology.checks.inspection import SEVERITIES, Check, Inspection
from kosgraph.ontology.skos import Skos
from kosgraph.progress import task
from kosgraph.records import Record

CHECKS: list[Check] = sorted(
    [*labels.checks, *links.checks, *schemes.checks],
    key=lambda check: (SEVERITIES.index(check.severity), check.id),
)

_EXAMPLES = {"error": 10, "warning": 3, "info": 1}
_NAMED_IN_AN_EXAMPLE = 4


@dataclass(frozen=True)
class Finding(Record):
    """`concepts` are the URIs of the resources concerned, and `labels` their names."""

    check: str
    severity: str
    concepts: tuple[str, ...]
    labels: tuple[str, ...]
    detail: str

    def example(self) -> str:
        pairs = zip(self.labels[:_NAMED_IN_AN_EXAMPLE], self.concepts, strict=False)
        names = [f"{label} <{uri}>".strip() for label, uri in pairs]
        names += [f"and {more:,} more"] if (more := len(self.concepts) - len(names)) else []
        return ": ".join(filter(None, [", ".join(names), self.detail]))


@dataclass(frozen=True)
class CheckCount(Record):
    """`deprecated` of the `count` findings concern a deprecated concept. Those come last."""

    check: str
    severity: str
    count: int
    deprecated: int
    title: str
    fix: str


@dataclass(frozen=True)
class CheckReport(Record):
    """`summary` has the checks that found something, errors first; `passed` names the others."""

    concepts: int
    errors: int
    warnings: int
    summary: tuple[CheckCount, ...]
    passed: tuple[str, ...]
    findings: tuple[Finding, ...]

    def blocks(self) -> Iterable[Block]:
        for group in self.summary:
            past = f", of which {group.deprecated:,} deprecated" if group.deprecated else ""
            yield f"{group.severity} {group.check}: {group.title} ({group.count:,}{past})"
            found = [one for one in self.findings if one.check == group.check]
            examples = [("", one.example()) for one in found[: _EXAMPLES[group.severity]]]
            yield Table((), [*examples, ("  fix", group.fix)])
        yield (
            f"Errors: {self.errors:,}. Warnings: {self.warnings:,}. Concepts: {self.concepts:,}. "
            f"Checks that found nothing: {len(self.passed)} of {len(CHECKS)}."
        )
        if any(group.count > _EXAMPLES[group.severity] for group in self.summary):
            yield "--json and --output give every finding."


def run_checks(source: Skos, lang: str | None = None) -> CheckReport:
    inspection = Inspection(source, lang)
    findings, summary, passed = [], [], []

    def order(found: tuple[tuple[str, ...], str]) -> tuple[object, ...]:
        return not source.deprecated.isdisjoint(found[0]), found

    with task("Checking", len(CHECKS)) as advance:
        for check in CHECKS:
            found = sorted(set(check.find(inspection)), key=order)
            findings += [
                Finding(check.id, check.severity, uris, tuple(map(inspection.name, uris)), detail)
                for uris, detail in found
            ]
            if found:
                counts = len(found), sum(not source.deprecated.isdisjoint(f[0]) for f in found)
                summary.append(CheckCount(check.id, check.severity, *counts, *check.advice))
            else:
                passed.append(check.id)
            advance(1)
    errors, warnings = (sum(g.count for g in summary if g.severity == s) for s in SEVERITIES[:2])
    return CheckReport(
        len(source.concepts), errors, warnings, tuple(summary), tuple(passed), tuple(findings)
    )
