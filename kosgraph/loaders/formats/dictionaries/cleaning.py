"""Reduce a dictionary's entries to plain pairs of a headword and one translation.

Each pattern runs once over a whole column, with an entry on each line. That is several times
faster than a call for each entry.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

from kosgraph.store.dictionaries import TranslationTable

# Separates the alternatives that a reader has already told apart.
OR = "\t"

_NOTES = [
    *(
        re.compile(rf"\{opening}[^\{opening}\{closing}\n\t]*\{closing}")
        for opening, closing in ("<>", "[]", "[]", "{}", "（）", "()", "()")  # some nest
    ),
    re.compile(r'[(\[{][^\n\t]*|[)\]}\\"]'),  # a note that was cut off, and stray marks
]
# What stands for a verb's object or subject, and alternative endings.
_PLACEHOLDERS = {
    "en": r"(?:sb|sth|smb|smth|s[gy]|s\.o|s\.th)\b\.?(?:['’`]s)?/?|(?:I/)?he/she(?:/it)? ",
    "de": r"(?:jm?d[nms]?|etw)\b\.?/?|(?:ich/)?er/sie(?:/es)? |/[rsnm]\b",
    "fr": r"(?:qq?n|qq?ch|qc)\b\.?/?",
    "it": r"(?:qc[ns]?|qn)\b\.?/?",
    "hu": r"v[km]i\w*",
}
_INFINITIVE = re.compile(
    r"to (?<![^\t\n,; ]to )(?<![^\t\n,;] to )"  # at the start of an alternative
    r"(?!(?:the|an?|and|my|your|his|her|its|our|their|some|what|whom)\b)(?=\w)"
)
_SENTENCE_END = (".", "!", "?", "。", "！", "？", "؟", "।", ".“", ".”")
_BETWEEN_SENTENCES = re.compile(r"(?<=[.!?]) ?[,;] |\t")
# A comma between digits belongs to a number or a chemical name.
_SEPARATOR = re.compile(r"[;\t،؛，；、]|,(?!(?<=\d,)\d)")
# A full stop ends a sense. Printed dictionaries go on with derived words and their translations.
_RUN_ON = re.compile(r"\.(?<=[^\W\dA-Z]{4}\.)(?: [^\t]*|(?![^\t]))")
_LOOSE_ENDS = " ,:=/…-–—*"
_LETTER = re.compile(r"[^\W_]")
_PARENTHESES = re.compile(r"\([^()]*\)")
_ENDS_IN_A_PLACEHOLDER = re.compile(rf"\b(?:{'|'.join(_PLACEHOLDERS.values())})$")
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
    """A table of texts that need no more cleaning. A row has synonyms in each language."""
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
    return " ".join(text.replace("\0", " ").split())


def synonyms_of(cells: Sequence[str], language: str) -> list[list[str]]:
    """The words and phrases that each cell lists."""
    listed = map(_SEPARATOR.split, _without_notes(cells, language))
    return [[one.strip(_LOOSE_ENDS) for one in parts if _LETTER.search(one)] for parts in listed]


def is_running_text(text: str) -> bool:
    """Whether the commas in a text are punctuation, and do not separate synonyms."""
    if text.endswith(_SENTENCE_END) and (" " in text or not text.endswith(".")):
        return not _ENDS_IN_A_PLACEHOLDER.search(text)
    return text.count(" ") >= _WORDS_OF_A_PARAPHRASE and any(
        one.strip().count(" ") >= _WORDS_OF_A_PARAPHRASE
        for one in _SEPARATOR.split(_PARENTHESES.sub("", text))
    )


def _without_notes(texts: Sequence[str], language: str) -> list[str]:
    column = "\n".join(["", *texts])
    for note in _NOTES:
        column = note.sub("", column)
    if placeholder := _PLACEHOLDERS.get(language):
        column = re.sub(rf"\b(?:{placeholder})", "", column)
    column = re.sub("  +", " ", column.replace("~", " ").replace("...", "…"))
    if language == "en":
        column = _INFINITIVE.sub("", column)
    return column.split("\n")[1:]


def _pairs(entries: Iterable[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    for headwords, translations in entries:
        for written in headwords.split(OR):
            if _LETTER.search(headword := written.strip(_LOOSE_ENDS)):
                for translation in _translations(headword, translations):
                    yield headword, translation


def _translations(headword: str, written: str) -> list[str]:
    spaces = headword.count(" ")
    if (spaces or "。" in headword) and (headword.endswith(_SENTENCE_END) or ", " in headword):
        parts, most_spaces = _BETWEEN_SENTENCES.split(written), len(written)
    else:
        if "." in written and "." not in headword:
            written = _RUN_ON.sub("", written)
        # Anything much longer than a word or a phrase defines it, and does not translate it.
        parts, most_spaces = _SEPARATOR.split(written), 2 * spaces + _WORDS_OF_A_PARAPHRASE
    texts = [part.strip(_LOOSE_ENDS) for part in parts]
    return [text for text in texts if text.count(" ") <= most_spaces and _LETTER.search(text)]
