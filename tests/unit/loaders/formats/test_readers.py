"""The choice of a reader, with and without `format`."""

from itertools import permutations

import pytest

from kosgraph import Document, InputError
from kosgraph.loaders.formats.documents import read_as_text, read_documents
from kosgraph.loaders.formats.fields import Fields
from kosgraph.loaders.formats.readers import all_readers, detect_reader
from kosgraph.loaders.formats.readers.base import InputFile


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.txt", '{"text": "x", "tags": ["a", "title", "b"]}\n', "json"),
        ("a.json", '[\n{"text": "x", "tags": [\n"title",\n"b"]}]\n', "json"),
        ("a.tsv", "text\tsubjects\nStones\t<urn:a>\n", "table"),
        ("a.txt", "Stones\t<urn:a>\nTitle\t<urn:b>\n", "annif"),
        ("a.md", "Title\nSome prose.\n", "text"),
        ("export", "id;text\n1;x\n", "table"),
    ],
)
def test_the_order_of_the_readers_has_no_effect(save, name, content, expected):
    file = InputFile(save(name, content), "a", Fields(), None)
    assert {detect_reader(file, order).name for order in permutations(all_readers())} == {expected}


def test_a_failed_detection_mentions_the_option_that_fixes_it(save):
    path = save("notes.rst", "Some prose.\n")
    with pytest.raises(InputError, match="--format"):
        list(read_documents([path]))
    assert list(read_documents([path], format="text")) == [Document("Some prose.\n", "notes")]


def test_a_table_read_as_text_is_not_its_own_list_of_subjects(save):
    found = read_documents([save("a.tsv", "id\ttext\n")], format="text")
    assert list(found) == [Document("id\ttext\n", "a")]


def test_a_format_applies_to_every_file_in_a_folder(save, tmp_path):
    save("a.rst", "first")
    save("a.key", "stones\n")
    with pytest.raises(InputError, match="--format"):
        list(read_documents([tmp_path]))
    found = read_documents([tmp_path], format="text")
    assert list(found) == [Document("first", "a", subjects=("stones",))]


def test_a_plain_text_file_is_one_text_whatever_it_looks_like(save):
    assert read_as_text(save("a.csv", "id,text\n1,x\n")) == "id,text\n1,x\n"
