"""Language tags: reading them as people write them, choosing among them, and detection."""

from collections.abc import Iterable
from functools import lru_cache

from kosgraph.errors import InputError
from kosgraph.text.words import words

UNDETERMINED = "und"

_CHARACTERS_FOR_DETECTION = 2000


@lru_cache(maxsize=1024)
def language_tag(written: str) -> str:
    """The standard form of a tag: `en_us` is `en-US`, and `ger` is `de`."""
    import langcodes

    try:
        tag = langcodes.standardize_tag(written.strip())
        if langcodes.tag_is_valid(primary(tag)):
            return tag
    except ValueError:
        pass
    raise InputError(f"{written!r} is not a language tag. Use one such as en, ar or pt-BR.")


def primary(tag: str) -> str:
    """The language without its region or script: `nl` for `nl-BE`."""
    return tag.partition("-")[0].lower()


def language_of(written: str) -> str:
    """The primary subtag of a language that a user named."""
    return primary(language_tag(written))


def preference(tag: str, wanted: str | None) -> tuple[int, str]:
    """A sort key: the tag asked for, its language, English, no tag, then the others by name."""
    if wanted and tag.lower() == wanted.lower():
        return 0, tag
    if wanted and primary(tag) == primary(wanted):
        return 1, tag
    if primary(tag) == "en":
        return 2, tag
    return (4 if tag else 3), tag


def detect(text: str, *, guess: bool = False) -> str | None:
    """The language of a text, or None when it is too short to tell and `guess` is off."""
    return next(iter(detect_all(text, guess=guess)), None)


def detect_all(text: str, *, guess: bool = False) -> dict[str, float]:
    """Up to three languages with their shares of the text, the largest first."""
    import pycld2

    # Words alone, because the detector refuses control characters.
    sample = " ".join(words(text[:_CHARACTERS_FOR_DETECTION]))
    reliable, _, found = pycld2.detect(sample, isPlainText=True, bestEffort=guess)
    if not (reliable or guess):
        return {}
    return dict(_standard_codes((code, percent / 100) for _, code, percent, _ in found))


def _standard_codes(found: Iterable[tuple[str, float]]) -> Iterable[tuple[str, float]]:
    for code, share in found:
        if share and primary(code) not in ("un", "xx", "xxx", "zzp"):
            yield language_of(code), share
