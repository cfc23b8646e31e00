import pytest

from kosgraph import Document, InputError
from kosgraph.loaders.formats.documents import read_documents
from kosgraph.loaders.formats.judgements import read_judgements
from kosgraph.loaders.formats.number_tables import read_matrix, read_rated_pairs, read_values
from kosgraph.loaders.formats.queries import read_queries
from kosgraph.loaders.formats.space_tables import read_pairs, read_pins
from kosgraph.loaders.formats.vocabularies import read_vocabulary


def vocabulary_labels(path, encoding):
    facts = read_vocabulary([path], encoding=encoding).facts()
    return [value for _, kind, value, _ in facts if kind == "pref"]


def query_texts(path, encoding):
    return {id_: query.text for id_, query in read_queries(path, encoding).items()}


def similarities(path, encoding):
    words, values = read_matrix(path, encoding)
    return words, values.tolist()


TABLES = {
    "vocabulary": (vocabulary_labels, "uri,label_en\nurn:x:1,café\n", ["café"]),
    "documents": (
        lambda path, encoding: list(read_documents([path], encoding=encoding)),
        "id,text\nNA,café\n",
        [Document("café", "NA")],
    ),
    "queries": (query_texts, "id,text\nNA,café\n007,tea\n", {"NA": "café", "007": "tea"}),
    "judgements": (
        read_judgements,
        "query-id,corpus-id,score\nNA,café,1\n007,1e3,2\n",
        {"NA": {"café": 1}, "007": {"1e3": 2}},
    ),
    "pins": (
        lambda path, encoding: [row[1:] for row in read_pins(path, encoding)],
        "concept,exemplar\n007,café\n",
        [("007", "café")],
    ),
    "pairs": (read_pairs, "first,second\nNA,café\n", [("NA", "café")]),
    "values": (read_values, "term,value\ncafé,1.5\nNA,2\n", {"café": 1.5, "NA": 2}),
    "ratings": (read_rated_pairs, "one,other,score\ncafé,NA,1.5\n", [("café", "NA", 1.5)]),
    "similarities": (
        similarities,
        "word,tea,rye\ntea,1,0.5\nrye,0.5,1\n",
        (["tea", "rye"], [[1, 0.5], [0.5, 1]]),
    ),
}


def loud_header(table):
    header, _, rows = table.partition("\n")
    return f" {header.upper().replace(',', ' , ')} \n{rows}"


SAVED = {
    "utf-8": str.encode,
    "bom": lambda table: table.encode("utf-8-sig"),
    "utf-16-le": lambda table: f"\ufeff{table}".encode("utf-16-le"),
    "utf-16-be": lambda table: f"\ufeff{table}".encode("utf-16-be"),
    "semicolons": lambda table: table.replace(",", ";").encode(),
    "tabs": lambda table: table.replace(",", "\t").encode(),
    "crlf": lambda table: table.replace("\n", "\r\n").encode(),
    "loud-header": lambda table: loud_header(table).encode(),
    "empty-rows": lambda table: table.replace("\n", "\n\n,,\n").encode(),
}


@pytest.mark.parametrize("form", SAVED)
@pytest.mark.parametrize("kind", TABLES)
def test_every_kind_of_table_reads_the_same_however_it_is_saved(tmp_path, kind, form):
    read, table, expected = TABLES[kind]
    (path := tmp_path / "table.csv").write_bytes(SAVED[form](table))
    assert read(path, None) == expected


@pytest.mark.parametrize("kind", [kind for kind in TABLES if kind != "judgements"])
def test_a_title_above_the_header_is_passed_over(tmp_path, kind):
    read, table, expected = TABLES[kind]
    (path := tmp_path / "table.csv").write_text(f"Spring survey\n\n{table}", encoding="utf-8")
    assert read(path, None) == expected


@pytest.mark.parametrize("kind", [kind for kind in TABLES if not TABLES[kind][1].isascii()])
def test_a_table_in_another_encoding_is_read_only_when_that_is_named(tmp_path, kind):
    read, table, expected = TABLES[kind]
    (path := tmp_path / "table.csv").write_bytes(table.encode("cp1252"))
    with pytest.raises(InputError, match=r"line 2: not UTF-8.*--encoding"):
        read(path, None)
    assert read(path, "cp1252") == expected
