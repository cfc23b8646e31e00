"""Language tags: reading them as people write them, choosing among them, and detection."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from kosgraph.arrays import Floats
from kosgraph.errors import InputError
from kosgraph.text.language_model import language_model

UNDETERMINED = "und"

# Norwegian with no further word is nearly always Bokmål, which the registry does not say.
_SAME_LANGUAGE = {"nb": "no"}
# A plain two-letter language with no other code is standard, so langcodes need not be imported.
_PLAIN_TAG = re.compile(r"(?!bh|in|iw|ji|jw|mo|sh|tl|tw)[a-z]{2}(-[A-Z]{2})?")

_CHARACTERS_FOR_DETECTION = 2000
_BYTES_PER_PLACE = 100
_SURE = 0.5
_LETTER = re.compile(r"[^\W\d_]")
_ONLY_LETTERS = bytes(code if code > 127 or chr(code).isalpha() else 32 for code in range(256))
# A sentence of under 40 characters runs on into the next, since it is too short to judge.
_SENTENCES = re.compile(r".{1,40}[^.!?。\n]{0,300}", re.DOTALL)

# The model takes all languages to be about equally common, which matters for a few words.
_WIDELY_WRITTEN = "ar de es fa fr hi id it ja ko nl pl pt ru tr vi zh"
# These are mostly mistaken for the standard language beside them, such as Wu for Chinese.
_NEVER_DETECTED = "an ary arz ext gcf gcr hbo lij ltg pcm sdh uzs vec wuu yue zxx"
_LOG_PRIORS = {
    "en": 6.0,
    "bs": -3.0,  # a sentence seldom tells it from Croatian, which is written more
    **dict.fromkeys(_WIDELY_WRITTEN.split(), 4.0),
    **dict.fromkeys(_NEVER_DETECTED.split(), -np.inf),
}


class Detection(NamedTuple):
    """`language` is None for a text without letters, and only a guess unless `sure`."""

    language: str | None
    sure: bool


@lru_cache(maxsize=1024)
def language_tag(written: str) -> str:
    """Check a tag that a user wrote, and spell it properly: `en_us` is `en-US`, `ger` is `de`."""
    if written == "en" or written in _WIDELY_WRITTEN.split():
        return written
    import langcodes

    try:
        tag = langcodes.standardize_tag(written.strip())
        if langcodes.tag_is_valid(tag.partition("-")[0]):
            return tag
    except ValueError:
        pass
    raise InputError(f"{written!r} is not a language tag. Use one such as en, ar or pt-BR.")


@lru_cache(maxsize=4096)
def standard_tag(tag: str) -> str:
    """One tag for all that mean the same: `nb` is `no`, `tl` is `fil`, and `cmn-TW` is `zh-TW`.

    Tags are compared only in this form. Any text is accepted, since files hold odd tags.
    """
    if tag and not _PLAIN_TAG.fullmatch(tag):
        import langcodes

        with suppress(ValueError):
            tag = langcodes.Language.get(tag).prefer_macrolanguage().to_tag()
    language, hyphen, rest = tag.partition("-")
    return _SAME_LANGUAGE.get(language, language.lower()) + hyphen + rest


def primary(tag: str) -> str:
    """The standard language of a tag, without its region or script: `nl` for `nld-BE`."""
    return standard_tag(tag).partition("-")[0]


def language_of(written: str) -> str:
    """The primary subtag of a language that a user named."""
    return primary(language_tag(written))


def preference(tag: str, wanted: str | None) -> tuple[int, str]:
    """A sort key: the tag asked for, its language, English, no tag, then the others by name."""
    if wanted and standard_tag(tag) == standard_tag(wanted):
        return 0, "" if tag == wanted else tag
    if wanted and primary(tag) == primary(wanted):
        return 1, tag
    if primary(tag) == "en":
        return 2, tag
    return (4 if tag else 3), tag


def detect_each(texts: Sequence[str]) -> list[Detection]:
    """The likeliest language of each text. This is many times faster than one call for each."""
    samples = [_sample(text) if text else b"" for text in texts]
    if not any(samples):
        return [Detection(None, False)] * len(texts)
    languages, scores = _candidates()[0], _scores(samples)
    certainty = 1 / np.exp(scores - scores.max(axis=1, keepdims=True)).sum(axis=1)
    best, sure = scores.argmax(axis=1).tolist(), (certainty > _SURE).tolist()
    return [
        Detection(languages[best[at]], sure[at]) if sample else Detection(None, False)
        for at, sample in enumerate(samples)
    ]


def language_scores(text: str) -> dict[str, float]:
    """The log probability of each language that can be detected."""
    (scores,) = _scores([_sample(text)])
    scores -= np.logaddexp.reduce(scores)
    scored = sorted(zip(scores.tolist(), _candidates()[0], strict=True))
    return {language: score for score, language in scored if score > -np.inf}


def language_shares(text: str) -> dict[str, float]:
    """The share of a text's opening that is in each language, judged sentence by sentence."""
    sentences = _SENTENCES.findall(text[:_CHARACTERS_FOR_DETECTION])
    lengths: Counter[str] = Counter()
    for sentence, found in zip(sentences, detect_each(sentences), strict=True):
        if found.language:
            lengths[found.language] += len(sentence)
    return {language: length / lengths.total() for language, length in lengths.most_common()}


def _scores(samples: list[bytes]) -> Floats:
    scores = language_model().log_probabilities(samples) + _candidates()[1]
    # Overlapping n-grams are not independent, which makes the raw scores far too confident.
    scores /= np.sqrt([len(sample) or 1 for sample in samples], dtype=np.float32)[:, None]
    return scores


def _sample(text: str) -> bytes:
    """Lower-case words from three places in a text's opening. Empty if it has no letters."""
    opening = unicodedata.normalize("NFKC", text[:_CHARACTERS_FOR_DETECTION]).lower()
    if not _LETTER.search(opening):
        return b""
    letters = b" ".join(opening.encode(errors="ignore").translate(_ONLY_LETTERS).split())
    if len(letters) > 3 * _BYTES_PER_PLACE:
        starts = (place * len(letters) // 3 for place in range(3))
        letters = b" ".join(letters[start : start + _BYTES_PER_PLACE] for start in starts)
    return b" " + letters + b" "


@cache
def _candidates() -> tuple[list[str], Floats]:
    """The model's languages under their standard tags, and what is added to the score of each."""
    codes = language_model().languages
    priors = np.array([_LOG_PRIORS.get(code, 0) for code in codes], np.float32)
    return [language_of(code) for code in codes], priors
