"""The offline checks of qSKOS and SKOS's integrity conditions.

Each check is declared once, with its severity and its remedy, in `labels`, `links` or `schemes`.
"""

from collections.abc import Iterable

from kosgraph.blocks import Block, Table
from kosgraph.ontology.checks import labels, links, schemes  # noqa: F401 (they declare the checks)
from kosgraph.ontology.checks.declare import DECLARED, SEVERITIES
from kosgraph.ontology.checks.inspection import Inspection
from kosgraph.ontology.skos import Skos
from kosgraph.progress import task
from kosgraph.records import Record

CHECKS = sorted(DECLARED, key=lambda check: (SEVERITIES.index(check.severity), check.id))

_EXAMPLES = {"error": 10, "warning": 3, "info": 1}
_NAMED_IN_AN_EXAMPLE = 4


class Finding(Record):
    """One fault that a check found.

    Attributes:
        check: The id of the check.
        severity: `error`, `warning` or `info`.
        concepts: The URIs of the resources concerned.
        labels: The label of each of these resources, or an empty string.
        detail: The values concerned, such as a shared label. It may be empty.
    """

    check: str
    severity: str
    concepts: tuple[str, ...]
    labels: tuple[str, ...]
    detail: str

    def example(self) -> str:
        """The finding as one line of text, with its first few concepts."""
        pairs = zip(self.labels[:_NAMED_IN_AN_EXAMPLE], self.concepts, strict=False)
        names = [f"{label} <{uri}>".strip() for label, uri in pairs]
        names += [f"and {more:,} more"] if (more := len(self.concepts) - len(names)) else []
        return ": ".join(filter(None, [", ".join(names), self.detail]))


class CheckCount(Record):
    """The number of findings of one check.

    Attributes:
        deprecated: How many of the findings concern a deprecated concept. They are listed last.
        title: What is wrong.
        fix: How to fix it.
    """

    check: str
    severity: str
    count: int
    deprecated: int
    title: str
    fix: str


class CheckReport(Record):
    """The result of checking a vocabulary.

    Attributes:
        concepts: The number of concepts that were checked.
        errors: The number of findings that break an integrity condition of SKOS.
        summary: The checks that found something, errors first.
        passed: The ids of the checks that found nothing.
        findings: Every finding, in the order of `summary`.
    """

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
            yield "Use --json or --output to see every finding."


def run_checks(source: Skos, lang: str | None = None) -> CheckReport:
    inspection = Inspection(source, lang)
    findings, summary, passed = [], [], []

    def is_deprecated(uris: tuple[str, ...]) -> bool:
        return not source.deprecated.isdisjoint(uris)

    with task("Checking", len(CHECKS)) as advance:
        for check in CHECKS:
            found = sorted(set(check.find(inspection)), key=lambda f: (is_deprecated(f[0]), f))
            findings += [
                Finding(check.id, check.severity, uris, tuple(map(inspection.name, uris)), detail)
                for uris, detail in found
            ]
            if found:
                counts = len(found), sum(is_deprecated(uris) for uris, _ in found)
                summary.append(
                    CheckCount(check.id, check.severity, *counts, check.title, check.fix)
                )
            else:
                passed.append(check.id)
            advance(1)
    errors, warnings = (sum(g.count for g in summary if g.severity == s) for s in SEVERITIES[:2])
    return CheckReport(
        len(source.concepts), errors, warnings, tuple(summary), tuple(passed), tuple(findings)
    )
