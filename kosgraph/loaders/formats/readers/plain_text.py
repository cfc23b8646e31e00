"""A text file as one document, with its subjects from Annif's X.tsv (URIs) or X.key (labels)."""

from typing import Any

from kosgraph.loaders.formats.fields import LocatedRecord
from kosgraph.loaders.formats.files import lines, plain_name, read_text
from kosgraph.loaders.formats.readers.base import DocumentReader, InputFile

TEXT_ENDINGS = (".txt", ".text", ".md")
SUBJECT_ENDINGS = (".tsv", ".key")


def _read(file: InputFile) -> list[LocatedRecord]:
    if file.fields.text and not file.folder:
        raise file.unrecognised()
    record: dict[str, Any] = {"id": file.id, "text": read_text(file.path, file.encoding)}
    for ending in SUBJECT_ENDINGS:
        subjects = plain_name(file.path).with_suffix(ending)
        if subjects.is_file() and ending != file.ending:
            record["subjects"] = [line.split("\t")[0] for line in lines(subjects, file.encoding)]
            break
    return [(str(file.path), record)]


READER = DocumentReader("text", TEXT_ENDINGS, _read, plain_text=True)
