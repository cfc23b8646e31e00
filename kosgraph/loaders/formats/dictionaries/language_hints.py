"""Find a dictionary's languages: in an option, a file's name, a title or a column's name."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

from kosgraph.arrays import several
from kosgraph.errors import InputError
from kosgraph.text.languages import language_of, primary

_TAG = re.compile(r"[a-z]{2,3}([-_][a-z0-9]{2,4}){0,2}")
# The registry of language tags has only the English names, and some of those at length.
_OTHER_NAMES = {
    "greek": "el", "deutsch": "de", "español": "es", "français": "fr", "italiano": "it",
    "português": "pt", "nederlands": "nl", "suomi": "fi", "svenska": "sv", "polski": "pl",
    "türkçe": "tr", "русский": "ru", "العربية": "ar", "中文": "zh", "日本語": "ja",
}  # fmt: skip


@dataclass(frozen=True)
class DictionaryFile:
    """A file with its options. `alone` says that `langs` was given for no other file."""

    path: Path
    encoding: str | None
    langs: tuple[str, ...]
    alone: bool

    def named_languages(self) -> tuple[str, ...]:
        """The languages in a name such as `words.en-de.tsv` or `freedict-deu-eng.index`."""
        name = self.path.name.lower()
        # Nearly any three letters are some language's code, so only FreeDict may name rare ones.
        if freedict := re.search(r"freedict-([a-z]{3})-([a-z]{3})\b", name):
            return tuple(filter(None, map(_language_of_code, freedict.groups())))
        name = re.sub(r"(?<![A-Za-z])([a-z]{2})[-_][A-Z]{2}(?![A-Za-z])", r"\1", self.path.stem)
        parts = re.split(r"[\W_]+", re.sub(r"[\W_]to[\W_]", "-", name.lower()))
        pairs = [pair for pair in pairwise(map(language_named, parts)) if all(pair)]
        return next((pair for pair in reversed(pairs) if pair[0] != pair[1]), ())

    def direction(self, *stated: tuple[str, ...]) -> tuple[str, str]:
        """The first two languages of the first hint that names two."""
        for hint in stated:
            if len(hint) > 1 and all(hint) and hint[0] != hint[1]:
                return hint[0], hint[1]
        raise InputError(
            f"{self.path} does not say which languages it has. Give them in the file's order, "
            "as in --langs de,en."
        )


def given_languages(langs: str | Sequence[str] | None) -> tuple[str, ...]:
    written = ",".join(several(langs)).split(",") if langs else []
    languages = tuple(map(language_of, written))
    if written and not 2 <= len(languages) == len(set(languages)):
        raise InputError("Give --langs two or more different languages, as in --langs de,en.")
    return languages


def languages_in_title(title: str) -> tuple[str, ...]:
    """The languages in a title such as `Irish-English FreeDict Dictionary`."""
    found = re.search(r"(\w+) ?- ?(?:Modern )?(\w+)", title)
    return tuple(map(language_named, found.groups())) if found else ()


def language_named(written: str) -> str:
    """The widely written language that a tag or a name stands for, or else an empty string."""
    written = written.strip().casefold()
    if _TAG.fullmatch(written) and len(language := _language_of_code(written)) == 2:
        return language
    return _languages_by_name().get(written, "")


def _language_of_code(code: str) -> str:
    """FreeDict calls Swahili `swh`, and texts are tagged with its macrolanguage, `sw`."""
    import langcodes

    try:
        return primary(langcodes.standardize_tag(language_of(code), macro=True))
    except InputError:
        return ""


@cache
def _languages_by_name() -> dict[str, str]:
    from langcodes.registry_parser import parse_registry

    return _OTHER_NAMES | {
        name.partition(" (")[0].casefold(): language["Subtag"]
        for language in parse_registry()  # type: ignore[no-untyped-call]
        if language["Type"] == "language" and "Deprecated" not in language
        if len(language["Subtag"]) == 2
        for name in language["Description"]
    }
