"""Dictionaries in TEI, as FreeDict writes them."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from kosgraph.loaders.formats.dictionaries.cleaning import OR, one_line, table_of_entries
from kosgraph.loaders.formats.dictionaries.language_hints import (
    DictionaryFile,
    language_named,
    languages_in_title,
)
from kosgraph.loaders.formats.xml_files import xml_records
from kosgraph.store.dictionaries import TranslationTable

_TRANSLATION_TYPES = ("trans", "translation", "translationEquivalent")
# Examples, related entries and notes have translations of their own, so they are not entered.
_GROUPS = ("sense", "hom", "trans")


def read_tei(file: DictionaryFile) -> TranslationTable:
    headwords, translations, title = [], [], ""
    tagged: tuple[str, ...] = ()
    for record in xml_records(file.path, file.encoding, ("entry", "titleStmt")):
        if record.tag == "titleStmt":
            title = title or record.findtext("title", "")
        elif (forms := list(_forms(record))) and (found := list(_translations(record))):
            headwords.append(OR.join(map(_text, forms)))
            translations.append(OR.join(map(_text, found)))
            tagged = tagged or (_language(forms[0]) or _language(record), _language(found[0]))
    hints = tagged, file.named_languages(), languages_in_title(title), file.langs
    return table_of_entries(headwords, translations, *file.direction(*hints))


def _forms(parent: Element) -> Iterator[Element]:
    for child in parent:
        if child.tag == "orth":
            yield child
        elif child.tag == "form" and not child.get("type", "").startswith("infl"):
            yield from _forms(child)


def _translations(parent: Element) -> Iterator[Element]:
    for child in parent:
        if child.tag == "tr":
            yield child
        elif child.tag == "cit" and child.get("type") in _TRANSLATION_TYPES:
            for quote in (*child.iterfind("quote"), *_forms(child)):
                quote.attrib = child.attrib | quote.attrib
                yield quote
        elif child.tag in _GROUPS:
            yield from _translations(child)


def _text(element: Element) -> str:
    return one_line("".join(element.itertext()))


def _language(element: Element) -> str:
    tag = element.get("xml:lang")
    return language_named(tag) if tag else ""
