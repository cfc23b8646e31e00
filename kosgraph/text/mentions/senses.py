"""Decide whether a label has its concept's sense, from the other concepts in the same text.

Two concepts are neighbours if at most two links lie between them, so that their circles overlap.
"""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from kosgraph.text.mentions.passage import OMIT_VOWELS, Passage

Circle: TypeAlias = Callable[[int], frozenset[int]]

_TOO_DOUBTFUL = 4
_NEIGHBOUR = 2  # the doubt that each neighbour in the text removes
_MOST_REPEATS = 2  # each removes one
_SHORT_TEXT = 25  # words


class Claim(NamedTuple):
    """The words from `first` to `last` may mention a concept. See `Candidate` for the rest."""

    concept: int
    first: int
    last: int
    label: str
    shared: bool
    suspect: bool
    doubt: int


def upheld(claims: list[Claim], passage: Passage, circle: Circle) -> list[Claim]:
    """A text is taken to use a label in one sense, so a concept's claims are judged together.

    Doubt counts only where neighbours could remove it: not in a title or a query, and not for a
    concept without links. A suspect claim always needs a neighbour.
    """
    by_concept = _by_concept(claims)
    unsure = {
        one.concept for one in claims if one.suspect or one.shared or one.doubt >= _TOO_DOUBTFUL
    }
    plain = by_concept | {concept: _plain(by_concept[concept], passage) for concept in unsure}
    # One spelling without vowels is several words, so repeating it shows nothing.
    repeats = 0 if passage.language in OMIT_VOWELS else _MOST_REPEATS
    kept: list[Claim] = []
    unsupported: list[Claim] = []
    for concept, own in by_concept.items():
        if concept not in unsure:
            kept += own
            continue
        doubt = min(one.doubt for one in plain[concept] or own)
        support = _support(own, plain, circle)
        doubt -= _NEIGHBOUR * support + min(len(own) - 1, repeats)
        if doubt < _TOO_DOUBTFUL or len(passage.words) < _SHORT_TEXT or len(circle(concept)) == 1:
            if support:
                kept += own
            else:
                unsupported += plain[concept]
    # Of concepts with the same label, those with a neighbour win.
    taken = {(one.first, one.last) for one in kept if one.shared}
    return kept + [one for one in unsupported if (one.first, one.last) not in taken]


def _by_concept(claims: list[Claim]) -> dict[int, list[Claim]]:
    """A concept has one claim at each place: the longest of those that are least suspect."""
    best = {claim[:2]: claim for claim in claims}
    if len(best) < len(claims):
        best = {claim[:2]: claim for claim in sorted(claims, key=_rank, reverse=True)}
    grouped = defaultdict(list)
    for claim in best.values():
        grouped[claim.concept].append(claim)
    return grouped


def _rank(claim: Claim) -> tuple[bool, int, int, str]:
    return claim.suspect, -claim.last, claim.doubt, claim.label


def _plain(own: list[Claim], passage: Passage) -> list[Claim]:
    """The claims that are not suspect. A headline, which shows no names, follows its text."""
    found = [one for one in own if not one.suspect]
    if len(found) == len(own):
        return own
    return [] if all(passage.in_headline(one.first) for one in found) else found


def _support(own: list[Claim], plain: dict[int, list[Claim]], circle: Circle) -> int:
    """The number of the concept's neighbours that other words of the text name."""
    near = circle(own[0].concept)
    used = {at for one in own for at in range(one.first, one.last + 1)}
    return sum(
        any(used.isdisjoint(range(one.first, one.last + 1)) for one in claims)
        for concept, claims in plain.items()
        if concept != own[0].concept and not near.isdisjoint(circle(concept))
    )
