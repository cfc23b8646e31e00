"""A curator's exclusions: rules that keep labels, or some of their forms, from matching text.

A rule refers to a text, not to a label node, so it applies to every version of the vocabulary that
has this text. It is kept, without effect, while no label has the text.
"""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from kosgraph.ontology.thesaurus import Thesaurus, lookup_form
from kosgraph.text.languages import primary


class ExclusionRule(NamedTuple):
    """`lang` is a primary subtag, `concept` a URI and `form` one way in which a text may write
    the label. One that is empty does not restrict.
    """

    text: str
    lang: str = ""
    concept: str = ""
    form: str = ""

    def includes(self, other: "ExclusionRule") -> bool:
        return (
            lookup_form(self.text) == lookup_form(other.text)
            and self.lang in ("", other.lang)
            and self.concept in ("", other.concept)
            and lookup_form(self.form) in ("", lookup_form(other.form))
        )


def labels_of(thesaurus: Thesaurus, rule: ExclusionRule) -> set[int]:
    """The positions of the rule's labels. A rule for a concept holds for its successors too."""
    labels, concept = thesaurus.labels, thesaurus.index(rule.concept)
    owners = {concept, *thesaurus.successors.get(concept, ())} if concept is not None else ()
    return {
        at
        for at in thesaurus.labels_spelt(rule.text)
        if (not rule.lang or primary(labels.lang[at]) in ("", rule.lang))
        and (not rule.concept or labels.concept[at] in owners)
    }


def covered_labels(thesaurus: Thesaurus, rules: Iterable[ExclusionRule]) -> set[int]:
    """The positions of the labels that are excluded in all their forms."""
    return {at for rule in rules if not rule.form for at in labels_of(thesaurus, rule)}


def covered_forms(thesaurus: Thesaurus, rules: Iterable[ExclusionRule]) -> list[tuple[int, str]]:
    """Each excluded form, after the position of its label."""
    return sorted({(at, one.form) for one in rules if one.form for at in labels_of(thesaurus, one)})


def waiting_rules(thesaurus: Thesaurus, rules: Iterable[ExclusionRule]) -> list[ExclusionRule]:
    """The rules whose label this version lacks."""
    return sorted(rule for rule in rules if not labels_of(thesaurus, rule))


def with_rules(rules: Iterable[ExclusionRule], more: Iterable[ExclusionRule]) -> set[ExclusionRule]:
    """Both sets of rules, without the rules that a wider rule includes."""
    kept = set(rules)
    for new in more:
        if not any(old.includes(new) for old in kept):
            kept = {old for old in kept if not new.includes(old)} | {new}
    return kept


def with_labels(
    thesaurus: Thesaurus, rules: Collection[ExclusionRule], labels: set[int]
) -> set[ExclusionRule]:
    """Add rules for these labels. A rule names a concept only if it would cover others too."""
    covered = covered_labels(thesaurus, rules)
    allowed = covered | labels

    def rule_for(at: int) -> ExclusionRule:
        rule = ExclusionRule(thesaurus.labels.text[at], primary(thesaurus.labels.lang[at]))
        if covered_labels(thesaurus, [rule]) <= allowed:
            return rule
        return rule._replace(concept=thesaurus.uris[thesaurus.labels.concept[at]])

    return with_rules(rules, map(rule_for, sorted(labels - covered)))


def without_labels(
    thesaurus: Thesaurus, rules: Collection[ExclusionRule], labels: set[int]
) -> set[ExclusionRule]:
    """Replace each rule that covers one of these labels with rules for its other labels."""
    kept = {rule for rule in rules if not covered_labels(thesaurus, [rule]) & labels}
    others = covered_labels(thesaurus, set(rules) - kept) - labels
    # A rule for a replaced concept's label would cover its successor's again.
    owners = thesaurus.labels.concept
    return with_labels(
        thesaurus, kept, {at for at in others if owners[at] not in thesaurus.successors}
    )


def without_rules(
    thesaurus: Thesaurus, rules: Collection[ExclusionRule], undone: Collection[ExclusionRule]
) -> set[ExclusionRule]:
    """Undo some rules. A wider rule for the same form is narrowed to its other labels."""

    def of_form(some: Iterable[ExclusionRule], form: str) -> list[ExclusionRule]:
        return [one._replace(form="") for one in some if lookup_form(one.form) == lookup_form(form)]

    kept = {old for old in rules if not any(rule.includes(old) for rule in undone)}
    spelt = {lookup_form(rule.form): rule.form for rule in sorted(kept)}
    return {
        rule._replace(form=form)
        for form in spelt.values()
        for rule in without_labels(
            thesaurus, of_form(kept, form), covered_labels(thesaurus, of_form(undone, form))
        )
    }


def rules_of(source: Thesaurus) -> set[ExclusionRule]:
    return set(map(ExclusionRule._make, source.exclusion_rules))
