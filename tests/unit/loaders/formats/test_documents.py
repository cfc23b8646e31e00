"""Files as people really save them give the same documents as clean ones, or a clear error."""

import bz2
import gzip
import importlib
import json
import zipfile

import pytest

from kosgraph import Document, InputError
from kosgraph.loaders.formats.documents import as_documents, read_documents
from kosgraph.loaders.formats.fields import Fields
from kosgraph.loaders.formats.queries import read_queries

CLEAN = 'id,title,text,Source Name\n007,Café,"one, two\nthree",NA\n1e3,,"a ""b"" c",\n'
TABS = 'id\ttitle\ttext\tSource Name\n007\tCafé\t"one, two\nthree"\tNA\n1e3\t\t"a ""b"" c"\t\n'
EXPECTED = [
    Document("one, two\nthree", "007", "Café", meta={"source_name": "NA"}),
    Document('a "b" c', "1e3"),
]


def read(folder, content, name="corpus.csv", encoding=None, **fields):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(read_documents([folder / name], Fields(**fields), encoding))


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (CLEAN, "a.csv"),
        (CLEAN.encode("utf-8-sig"), "a.csv"),
        (TABS.encode("utf-16"), "a.txt"),
        (TABS, "a.csv"),
        (CLEAN, "a.tsv"),
        (TABS.replace("\t", ";"), "a.csv"),
        (CLEAN.replace("\n", "\r\n"), "a.csv"),
        (CLEAN.replace("id,title,text", " ID ,Title,TEXT"), "a.csv"),
        ("Export of texts,,,\n,,,\n" + CLEAN + ",,,\n\n", "a.csv"),
        ("Text\n" + CLEAN, "a.csv"),
        ("sep=,\n" + CLEAN, "a.csv"),
        (gzip.compress(CLEAN.encode()), "a.csv.gz"),
        (bz2.compress(CLEAN.encode()), "a.csv.bz2"),
    ],
)
def test_tables(tmp_path, content, name):
    assert read(tmp_path, content, name) == EXPECTED


def test_a_zip_file(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.csv.zip", "w") as archive:
        archive.writestr("a.csv", CLEAN)
    assert list(read_documents([tmp_path / "a.csv.zip"])) == EXPECTED


def test_another_encoding_is_named_and_never_guessed(tmp_path):
    with pytest.raises(InputError, match=r"line 2: not UTF-8.*--encoding"):
        read(tmp_path, CLEAN.encode("cp1252"))
    assert read(tmp_path, CLEAN.encode("cp1252"), encoding="cp1252") == EXPECTED


@pytest.mark.parametrize(
    "texts", [['"Hi" she said', "plain"], ['"opens', "middle", 'closes"'], ['5" disk', "x"]]
)
def test_quotes_in_a_plain_tsv_file_are_text(tmp_path, texts):
    content = "id\ttext\n" + "".join(f"{at}\t{text}\n" for at, text in enumerate(texts))
    assert [document.text for document in read(tmp_path, content, "a.tsv")] == texts


def test_json_lines_and_arrays(tmp_path):
    records = [
        {"_id": 7, "title": "T", "text": "x", "metadata": {"url": "u"}, "n": 2, "deep": {"a": 1}},
        {"text": "y", "lang": "pt_br", "corpus": "mine", "tags": ["a", "b"]},
    ]
    expected = [
        Document("x", "7", "T", meta={"url": "u", "n": 2, "deep": {"a": 1}}),
        Document("y", lang="pt-BR", meta={"corpus": "mine", "tags": ["a", "b"]}),
    ]
    lines = "\r\n\r\n".join(map(json.dumps, records))
    assert read(tmp_path, lines.encode("utf-8-sig"), "a.jsonl") == expected
    assert read(tmp_path, json.dumps(records, indent=2), "a.json") == expected


def test_named_fields(tmp_path):
    content = "key,head,body\nk,one,two\n"
    assert read(tmp_path, content, text=("Head", "body"), id="key") == [Document("one\ntwo", "k")]


def test_annifs_formats_agree(tmp_path):
    a, b = "http://example.org/a", "http://example.org/b"
    line = json.dumps({"text": "Old, grey stones", "subjects": [{"uri": a}, {"uri": b}]})
    expected = [Document("Old, grey stones", subjects=(a, b))]
    assert read(tmp_path, f"Old, grey stones\t<{a}> <{b}>\n", "a.tsv") == expected
    assert read(tmp_path, f'text,subject_uris\n"Old, grey stones",<{a}> {b}\n') == expected
    assert read(tmp_path, line, "a.jsonl") == expected


def test_a_folder(tmp_path):
    (tmp_path / "deep").mkdir()
    (tmp_path / "a.txt").write_text("title\nfirst")
    (tmp_path / "a.key").write_text("stones\n")
    (tmp_path / "deep/b.txt.gz").write_bytes(gzip.compress(b"second"))
    (tmp_path / ".hidden.txt").write_text("no")
    assert list(read_documents([tmp_path])) == [
        Document("title\nfirst", "a", subjects=("stones",)),
        Document("second", "deep/b"),
    ]


def test_queries(tmp_path):
    (tmp_path / "q.csv").write_text("text\nfirst\nsecond\n")
    assert {id_: query.text for id_, query in read_queries(tmp_path / "q.csv").items()} == {
        "1": "first",
        "2": "second",
    }


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("", "a.csv", "is empty"),
        ("id,body\n1,x\n", "a.csv", "no field 'text', only 'id', 'body'"),
        ('{"body": "x"}\n', "a.jsonl", "no field 'text', only 'body'"),
        ("id,text\n1,one, two\n", "a.csv", "line 2: 3 cells under 2 columns"),
        ('id,text\n1,"never closed\n2,x\n', "a.csv", "line 2: a quoted cell"),
        ("text,Text\nx,y\n", "a.csv", "two columns are named text"),
        ('{"text": "x"}\n{"text": \n', "a.jsonl", "line 2: not valid JSON"),
        ('{"text": "x"}\n7\n', "a.jsonl", "line 2: expected an object"),
        ('{"text": {"a": 1}}\n', "a.jsonl", "line 1: the field 'text' must be text"),
        ('{"text": "x", "lang": "English"}\n', "a.jsonl", "line 1: 'English' is not a language"),
        pytest.param("[" * 100_000, "a.json", "nests too deeply", id="deep"),
        (gzip.compress(CLEAN.encode() * 99, mtime=0)[:-20], "a.csv.gz", "damaged or cut off"),
        (b"PK\x03\x04\x14\x00\x06\x00\x08\x00\x00\x00!\x00b\xee\x9d", "a.xlsx", "Save it as CSV"),
    ],
)
def test_bad_files_are_named(tmp_path, content, name, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content, name)


@pytest.mark.parametrize(
    ("block", "message"),
    [(b"x" * 10**6, "longer than"), (b" " * (10**6 - 1) + b"\n", "unpacks to more than")],
    ids=["line", "size"],
)
def test_a_file_that_unpacks_without_end(tmp_path, block, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, gzip.compress(block) * 5000, "a.jsonl.gz")


def test_files_with_the_same_name_stay_different_documents(tmp_path):
    for name in ("2023/report.txt", "2024/report.txt", "2024/report.md", "2024/notes.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)
    (tmp_path / "2024/notes.json").write_text('{"id": "own", "text": "has its own id"}')

    def ids(*names):
        return [one.id for one in read_documents([tmp_path / name for name in names])]

    reports = ["2023/report.txt", "2024/report.md", "2024/report.txt"]
    assert sorted(ids("2023", "2024")) == [*reports, "notes", "own"]
    assert ids("2024") == ["own", "notes", "report.md", "report.txt"]
    assert ids(*reports) == reports
    assert ids("2023", "2023/report.txt") == ["report", "report"]


def test_nested_metadata_does_not_replace_a_field():
    record = {"text": "t", "source": "a", "year": 1, "metadata": {"source": "b", "year": 1}}
    (document,) = as_documents([record | {"meta": {"source": "c"}}])
    assert document.meta == {"source": "a", "year": 1, "metadata.source": "b", "meta.source": "c"}
    assert next(as_documents([document])).meta == document.meta


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_a_data_frame_gives_its_rows(library):
    columns = {
        "id": [7, 8],
        "text": ["one", "two"],
        "year": [1990, None],
        "subjects": [["a"], None],
    }
    frame = importlib.import_module(library).DataFrame(columns)
    expected = [Document("one", "7", subjects=("a",), meta={"year": 1990}), Document("two", "8")]
    assert list(as_documents(frame)) == expected
    assert list(read_queries(frame).values()) == expected
    if library == "pandas":
        assert list(as_documents(frame.convert_dtypes().set_index("id"))) == expected
    with pytest.raises(InputError, match="not columns"):
        list(as_documents({"id": ["7", "8"], "text": columns["text"]}))
