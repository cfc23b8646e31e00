"""Reduce a dictionary's entries to plain pairs of a headword and one translation.

Each pattern runs once over a whole column, with an entry on each line. That is several times
faster than a call for each entry.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

from kosgraph.store.dictionaries import TranslationTable

# Separates the alternatives that a reader has already told apart.
OR = "\t"

_BRACKETED = [
    re.compile(rf"\{opening}[^\{opening}\{closing}\n\t]*\{closing}")
    for opening, closing in ("<>", "[]", "{}", "（）", "()", "()")  # twice, since they nest
]
_PLACEHOLDERS = {
    "en": r"(?:sb|sth|smb|smth|sg|s\.o|s\.th)\b\.?(?:['’]s)?",
    "de": r"(?:jdn|jdm|jds|jd|jmdn|jmdm|jmds|jmd|etw)\b\.?",
    "fr": r"(?:qn|qqn|qch|qqch|qc)\b\.?",
    "it": r"(?:qcn|qcs|qc|qn)\b\.?",
    "hu": r"(?:vki|vmi)\w*",
}
_INFINITIVE = re.compile(
    r"to (?<![^\t\n,; ]to )(?<![^\t\n,;] to )"  # at the start of an alternative
    r"(?!(?:the|an?|and|my|your|his|her|its|our|their|some|what|whom)\b)(?=\w)"
)
_SENTENCE_END = (".", "!", "?", "。", "！", "？", "؟", "।", '."', '?"', '!"', ".“")
_BETWEEN_SENTENCES = re.compile(r"(?<=[.!?]) ?[,;] |\t")
# A comma between digits belongs to a number or a chemical name.
_SEPARATOR = re.compile(r"[;\t،؛，；、]|,(?!(?<=\d,)\d)")
_LOOSE_ENDS = " ,:/…~-–—*"
_LETTER = re.compile(r"[^\W_]")
_LONGEST_SYNONYM = 4
_WORDS_OF_A_PARAPHRASE = 5


def table_of_entries(
    headwords: Sequence[str], translations: Sequence[str], source: str, target: str
) -> TranslationTable:
    """The distinct pairs, in order. An entry is one line, and `OR` separates its headwords."""
    entries = zip(
        _without_notes(headwords, source), _without_notes(translations, target), strict=True
    )
    pairs = dict.fromkeys(_pairs(entries))
    return {source: [pair[0] for pair in pairs], target: [pair[1] for pair in pairs]}


def table_of_rows(rows: Iterable[dict[str, list[str]]], wanted: Sequence[str]) -> TranslationTable:
    """A table of texts that need no cleaning. A row has the synonyms in each of its languages."""
    distinct: dict[tuple[tuple[str, str], ...], None] = {}
    for row in rows:
        cells = {
            language: cell
            for language, texts in row.items()
            if not wanted or language in wanted
            if (cell := OR.join(dict.fromkeys(filter(None, map(one_line, texts)))))
        }
        if len(cells) > 1:
            distinct[tuple(cells.items())] = None
    kept = list(map(dict, distinct))
    languages = dict.fromkeys(language for row in kept for language in row)
    return {language: [row.get(language, "") for row in kept] for language in languages}


def one_line(text: str) -> str:
    return " ".join(text.split())


def synonyms(cell: str) -> str:
    """Cut a word list's cell at its commas, unless it is running text."""
    parts = _SEPARATOR.split(cell)
    if cell.endswith(_SENTENCE_END) or any(len(one.split()) > _LONGEST_SYNONYM for one in parts):
        return cell
    return OR.join(parts)


def _without_notes(texts: Sequence[str], language: str) -> list[str]:
    column = "\n".join(["", *texts])
    for bracketed in _BRACKETED:
        column = bracketed.sub("", column)
    if placeholder := _PLACEHOLDERS.get(language):
        column = re.sub(rf"\b{placeholder}/?", "", column)
    column = re.sub("  +", " ", column.replace("~", " ").replace("...", "…"))
    if language == "en":
        column = _INFINITIVE.sub("", column)
    return column.split("\n")[1:]


def _pairs(entries: Iterable[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    for headwords, translations in entries:
        for written in headwords.split(OR):
            headword = written.strip(_LOOSE_ENDS)
            if not _LETTER.search(headword):
                continue
            spaces = headword.count(" ")
            # Anything much longer than a word or a phrase defines it, and does not translate it.
            separator, most_spaces = _SEPARATOR, 2 * spaces + _WORDS_OF_A_PARAPHRASE
            if (spaces or "。" in headword) and (
                headword.endswith(_SENTENCE_END) or ", " in headword
            ):
                separator, most_spaces = _BETWEEN_SENTENCES, len(translations)
            for part in separator.split(translations):
                translation = part.strip(_LOOSE_ENDS)
                if translation.count(" ") <= most_spaces and _LETTER.search(translation):
                    yield headword, translation
