"""The translators' formats: TBX glossaries (versions 2 and 3), and TMX memories."""

import re
from collections.abc import Callable, Iterable
from xml.etree.ElementTree import Element

from kosgraph.errors import InputError
from kosgraph.loaders.formats.dictionaries.cleaning import table_of_rows
from kosgraph.loaders.formats.dictionaries.language_hints import DictionaryFile, language_named
from kosgraph.loaders.formats.xml_files import xml_records
from kosgraph.store.dictionaries import TranslationTable
from kosgraph.text.languages import language_of

# These hold the formatting codes of the translated document.
_CODES = ("bpt", "ept", "it", "ph", "ut", "sc", "ec")
# Some tools write their tags as text, such as <b0> and </b0>.
_TAG_AS_TEXT = re.compile(r"</?[a-zA-Z]+\d*/?>")
_STANDING = {"preferred": 0, "deprecated": 2, "superseded": 2, "notRecommended": 2, "obsolete": 2}
_ADMITTED = 1


def read_tbx(file: DictionaryFile) -> TranslationTable:
    entries = xml_records(file.path, file.encoding, ("termEntry", "conceptEntry"))
    return _table(file, entries, ("langSet", "langSec"), _terms)


def read_tmx(file: DictionaryFile) -> TranslationTable:
    return _table(file, xml_records(file.path, file.encoding, ("tu",)), ("tuv",), _segments)


def _table(
    file: DictionaryFile,
    entries: Iterable[Element],
    sections: tuple[str, ...],
    texts: Callable[[Element], list[str]],
) -> TranslationTable:
    def row(entry: Element) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for section in entry:
            if section.tag in sections:
                found.setdefault(_language(file, section), []).extend(texts(section))
        return found

    return table_of_rows(map(row, entries), file.langs)


def _language(file: DictionaryFile, section: Element) -> str:
    tag = section.get("xml:lang") or section.get("lang", "")
    try:
        return language_of(tag)
    except InputError as error:
        if named := language_named(tag):
            return named
        raise InputError(f"{file.path}, in a <{section.tag}>: {error}") from None


def _terms(section: Element) -> list[str]:
    """Preferred terms first and deprecated ones last, since people still search for those."""
    groups = sorted(section, key=_standing)
    return [_text(term) for group in groups for term in group.iter("term")]


def _standing(group: Element) -> int:
    notes = ("termNote", "administrativeStatus", "usageStatus")
    stated = [(one.text or "").strip() for one in group.iter() if one.tag in notes]
    ranks = (rank for status, rank in _STANDING.items() for one in stated if one.startswith(status))
    return next(ranks, _ADMITTED)


def _segments(variant: Element) -> list[str]:
    return [_TAG_AS_TEXT.sub("", _text(segment)) for segment in variant.iterfind("seg")]


def _text(element: Element) -> str:
    inner = (("" if one.tag in _CODES else _text(one)) + (one.tail or "") for one in element)
    return (element.text or "") + "".join(inner)
