"""CC-CEDICT: `傳統 传统 [chuan2 tong3] /tradition/convention/CL:個|个[ge4]/`."""

import re

from kosgraph.errors import InputError
from kosgraph.loaders.formats.dictionaries.cleaning import OR, table_of_entries
from kosgraph.loaders.formats.dictionaries.language_hints import DictionaryFile
from kosgraph.loaders.formats.files import lines
from kosgraph.store.dictionaries import TranslationTable

_ENTRY = re.compile(r"(\S+) (\S+) \[+([^\]]*)\]+ (?:\{[^}]*\} )?/(.*)/\s*$", re.MULTILINE)
_HAN = r"[\u2e80-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]"
# A gloss that describes the word's use or points to another word, up to a comma before a space.
_NO_TRANSLATION = re.compile(
    rf"""
    / (?: \([^()/]*\)\ )?
    (?: CL: | surname\ [A-Z] | (?:[\w-]+\ )?classifier\ for | (?:[\w-]+\ ){{0,2}} pr\.
      | Kangxi\ radical | also\ written | used\ in\ | (?:two-character|Japanese)\ surname ) [^/]*
    | / (?: \([^()/]*\)\ )?
    (?: (?:[\w.-]+\ ){{0,2}} (?:variant|form|equivalent|contraction)\ of | see | same\ as | cf\.?
      | abbr\.\ (?:for|of|to) | also\ called | also\ known\ as ) (?:\ also)? \ [\w|]*{_HAN} [^/,]*
    | / [^/,]*\bvariant\ of\ [^a-z] [^/,]*
    """,
    re.VERBOSE,
)
_REMARK = re.compile(
    rf"{_HAN}[^\s/,()\[]*|,? ?\babbr\. (?:for|of|to)|\b(?:lit|fig|esp|e\.g|i\.e)\.,? |,? etc\b\.?"
)
_PINYIN = re.compile(r"\[[^\]]*\]")
_PARENTHESES = re.compile(r"\([^()]*\)")


def is_cedict(head: str) -> bool:
    first = next((line for line in head.splitlines() if line.lstrip("\ufeff ")[:1] not in "#"), "")
    return bool(_ENTRY.match(first.strip()))


def read_cedict(file: DictionaryFile) -> TranslationTable:
    headwords, translations = [], []
    for number, line in enumerate(map(str.strip, lines(file.path, file.encoding)), 1):
        if entry := _ENTRY.match(line):
            traditional, simplified, pinyin, glosses = entry.groups()
            headwords.append(simplified + OR + traditional)
            translations.append(_translations(glosses, is_name=pinyin[:1].isupper()))
        elif line and not line.startswith("#"):
            raise InputError(
                f"{file.path}, line {number}: not a CC-CEDICT entry. Correct or remove the line."
            )
    # HanDeDict and CFDICT have the same format, with German and French glosses.
    target = next((language for language in file.langs if language != "zh"), "en")
    return table_of_entries(headwords, translations, "zh", target)


def _translations(glosses: str, *, is_name: bool) -> str:
    kept = _REMARK.sub("", _NO_TRANSLATION.sub("/", "/" + _PINYIN.sub("", glosses)))
    found = (gloss.strip(" ,") for gloss in _PARENTHESES.sub("", kept).split("/"))
    # What follows a name is a description: "Xinmi, county-level city in Henan".
    return OR.join(gloss.partition(",")[0] if is_name else gloss for gloss in found)
