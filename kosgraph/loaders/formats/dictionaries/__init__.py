"""Read dictionaries, glossaries, translation memories and aligned texts as translation tables."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from kosgraph.bulk import in_bulk
from kosgraph.errors import InputError
from kosgraph.loaders.formats.dictionaries.aligned_texts import aligned_text, read_aligned_texts
from kosgraph.loaders.formats.dictionaries.cedict import is_cedict, read_cedict
from kosgraph.loaders.formats.dictionaries.dictd import dictd_index, read_dictd
from kosgraph.loaders.formats.dictionaries.language_hints import DictionaryFile, given_languages
from kosgraph.loaders.formats.dictionaries.tei import read_tei
from kosgraph.loaders.formats.dictionaries.terminology import read_tbx, read_tmx
from kosgraph.loaders.formats.dictionaries.word_lists import read_word_list
from kosgraph.loaders.formats.files import FilePath, open_bytes
from kosgraph.store.dictionaries import TranslationTable

_HEAD_BYTES = 1 << 16
_FIRST_ELEMENT = re.compile(r"<!--.*?-->|<(?:[\w.-]+:)?([\w.-]+)[\s>/]", re.DOTALL)
_XML_READERS = {"TEI": read_tei, "TEI.2": read_tei, "tmx": read_tmx}
_XML_READERS |= {"tbx": read_tbx, "martif": read_tbx}


@in_bulk()
def read_dictionary(
    paths: Sequence[FilePath], langs: str | Sequence[str] | None = None, encoding: str | None = None
) -> list[TranslationTable]:
    """A table for each file, and one for each set of aligned texts (`FILE@L`)."""
    if not paths:
        raise InputError("Name at least one file to load.")
    languages = given_languages(langs)
    aligned = {path: text for path in paths if (text := aligned_text(path))}
    tables = list(read_aligned_texts(list(aligned.values()), encoding))
    others = [Path(path) for path in paths if path not in aligned]
    files = dict.fromkeys(dictd_index(path) or path for path in others)
    for path in files:
        file = DictionaryFile(path, encoding, languages, alone=len(files) == 1)
        tables.append(table := _reader(file)(file))
        if len(table) < 2 or not any(table.values()):
            raise InputError(f"{path} has no entry with a translation. Check the file and --langs.")
    return tables


def _reader(file: DictionaryFile) -> Callable[[DictionaryFile], TranslationTable]:
    if dictd_index(file.path):
        return read_dictd
    with open_bytes(file.path) as stream:
        # Markup is ASCII, so this finds it in UTF-16 too.
        head = stream.read(_HEAD_BYTES).replace(b"\0", b"").decode(errors="ignore")
    if head.lstrip("\ufeff \t\r\n").startswith("<"):
        root = next((found[1] for found in _FIRST_ELEMENT.finditer(head) if found[1]), "")
        if root in _XML_READERS:
            return _XML_READERS[root]
        if re.search(r"<\?xml|<!|</", head):
            raise InputError(
                f"{file.path} is XML or HTML, but not TEI, TBX or TMX. Export it as one of those."
            )
    return read_cedict if is_cedict(head) else read_word_list
