"""FreeDict's dictd files: entries laid out for reading, and an index of where each one is.

König /kˈøːnɪç/ <masc, n, sg>
1. [chess] king <n>, monarch <n>
   Synonym: {Herrscher}
"""

import base64
import re
from pathlib import Path

import numpy as np

from kosgraph.errors import InputError
from kosgraph.loaders.formats.dictionaries.cleaning import OR, table_of_entries
from kosgraph.loaders.formats.dictionaries.language_hints import DictionaryFile, languages_in_title
from kosgraph.loaders.formats.files import read_bytes, read_text
from kosgraph.progress import task
from kosgraph.store.dictionaries import TranslationTable

_NAME = re.compile(r"(.+)\.(?:index|dict|dict\.dz)(?:\.gz)?")
_PLACE = re.compile(r"\t([A-Za-z0-9+/]{1,8})\t([A-Za-z0-9+/]{1,8})(?= *[\t\n])")
_ABOUT_ITSELF = re.compile(rf"\n00-?database-?(\w+){_PLACE.pattern}")

# Examples, notes and cross references are indented, and an idiom is followed by a dash.
_SENSE = re.compile(rb"\n(?!   | see:| - )([^\r\n]++)(?!\r?\n - )")
# WikDict follows each sense with a definition in the headword's language.
_WIKDICT_SENSE = re.compile(rb"\n\d+\. ([^\r\n]+)")

_HEADWORD_EDITS = (
    (r" /[^/\n]+/, ", OR),
    (r" /[^ \n][^\n]*", ""),  # the pronunciation, and the grammar after it
)
# Ding has one headword for each entry, so its commas are punctuation: "angenommen, dass".
_SEVERAL_HEADWORDS = (r"[,،] (?![^\n]*[.!?]$)", OR)
_TRANSLATION_EDITS = (
    (r"Plural of \{[^}\n]*\}:", OR),
    (
        r"\t ?(?:[IVX]+\. +(?:<[^>\n]*> *)?)?(?:\d+\.(?= |\t|$))?(?: *[a-h]\. (?!\w\.))?",
        OR,
    ),  # sense numbers
    (r"> ?(?=\w[^,<\t\n]*,  /)", ">, "),  # an abbreviation follows without a space
    (r",  /[^/\n]*/", "\0"),
    (r"\t[^\t\n/]* /[^\t\n/]*ˈ[^\t\n]*", ""),  # a compound, with a pronunciation of its own
)
_JOINED_ABBREVIATION = re.compile(r"(?<=[a-zß-ÿ])(?=[A-Z][^ ]*$)")


def dictd_index(path: Path) -> Path | None:
    """The index that belongs to any of a dictionary's files, or None for another kind of file."""
    found = _NAME.fullmatch(path.name)
    index = found and path.exists() and _beside(path, found[1], ".index", ".index.gz")
    if found and not index and path.suffix == ".dz" and path.exists():
        raise InputError(f"{path} needs {found[1]}.index. Put that in the same folder.")
    return index or None


def read_dictd(file: DictionaryFile) -> TranslationTable:
    stem = file.path.name.rpartition(".index")[0]
    path = _beside(file.path, stem, ".dict.dz", ".dict", ".dict.gz")
    if path is None:
        raise InputError(f"{file.path} needs {stem}.dict.dz. Put that in the same folder.")
    index, content = f"\n{read_text(file.path, file.encoding)}\n", read_bytes(path)
    about = {name: _spans([place])[0] for name, *place in _ABOUT_ITSELF.findall(index)}
    spans = _spans(_PLACE.findall(index))
    if not spans or max(end for _, end in spans) > len(content):
        raise InputError(f"{file.path} is not the index of {path}. Download both again.")
    title = content[slice(*about.get("short", (0, 0)))].decode(errors="replace")
    languages = file.direction(file.named_languages(), languages_in_title(title), file.langs)
    skipped = set(about.values())
    entries = [span for span in spans if span not in skipped]
    with task(f"Reading {path}", 3) as advance:
        try:
            first_lines, senses = _columns(content, entries, file.encoding, "WikDict" in title)
        except UnicodeError:
            raise InputError(
                f"{path} is not UTF-8 text. Give its encoding with --encoding."
            ) from None
        advance(1)
        several = () if "Ding/" in title else (_SEVERAL_HEADWORDS,)
        headwords = _edited(first_lines, _HEADWORD_EDITS + several)
        translations = _edited(senses, _TRANSLATION_EDITS)
        translations = [_abbreviations_apart(one) if "\0" in one else one for one in translations]
        advance(1)
        return table_of_entries(headwords, translations, *languages)


def _beside(path: Path, stem: str, *endings: str) -> Path | None:
    return next(filter(Path.is_file, (path.with_name(stem + ending) for ending in endings)), None)


def _spans(places: list[list[str]]) -> list[tuple[int, int]]:
    """The distinct starts and ends, in order. The index has starts and lengths, in base 64."""
    digits = "".join([number.rjust(8, "A") for place in places for number in place])
    octets = np.frombuffer(base64.b64decode(digits), np.uint8).reshape(-1, 2, 6)
    starts, lengths = (octets @ 256 ** np.arange(5, -1, -1)).T
    starts, first = np.unique(starts, return_index=True)
    return list(zip(starts.tolist(), (starts + lengths[first]).tolist(), strict=True))


def _columns(
    content: bytes, entries: list[tuple[int, int]], encoding: str | None, wikdict: bool
) -> tuple[str, str]:
    """The first line of each entry, and its lines of translations, each after a tab."""
    headwords, translations = [], []
    for start, end in entries:
        if (body := content.find(b"\n", start, end)) < 0:
            continue
        senses = _SENSE.findall(content, body, end)
        if wikdict:
            numbered = _WIKDICT_SENSE.findall(content, body, end)
            senses = [re.sub(rb" \d+\.$", b"", one) for one in numbered or senses[:1]]
        headwords.append(content[start:body].rstrip())
        translations.append(b"\t" + b"\t".join(senses))
    name = encoding or "utf-8"
    return b"\n".join(headwords).decode(name), b"\n".join(translations).decode(name)


def _edited(column: str, edits: tuple[tuple[str, str], ...]) -> list[str]:
    for pattern, replacement in edits:
        column = re.sub(pattern, replacement, column, flags=re.MULTILINE)
    return column.split("\n")


def _abbreviations_apart(translations: str) -> str:
    """Ding's dictionaries join a term and its abbreviation: `United NationsUN`, then a NUL."""

    def apart(joined: re.Match[str]) -> str:
        text = joined[1]
        if len(parts := _JOINED_ABBREVIATION.split(text, 1)) > 1:
            return ", ".join(parts)
        return text if text.strip().isupper() else ""

    return re.sub(r"([^,\t\0]*)\0", apart, translations)
