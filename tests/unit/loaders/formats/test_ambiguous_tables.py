"""A table is read as its writer meant it, or refused at the line that is ambiguous."""

import pytest

from kosgraph import InputError
from kosgraph.loaders.formats.documents import read_documents
from kosgraph.loaders.formats.judgements import read_judgements
from kosgraph.loaders.formats.number_tables import read_values
from kosgraph.loaders.formats.queries import read_queries
from kosgraph.loaders.formats.vocabularies import read_vocabulary


@pytest.mark.parametrize(
    "rows",
    [
        "Old stones\t<urn:a>\nTitle\t<urn:b>\n",
        '"Old stones"\t"<urn:a>"\n"Title"\t"<urn:b>"\n',
        "Old stones\t<urn:a>\tchecked\nHistory, Text, Image\t<urn:b>\n",
    ],
)
def test_annifs_rows_are_never_a_header(save, rows):
    found = read_documents([save("titles.tsv", rows)])
    assert [one.subjects for one in found] == [("urn:a",), ("urn:b",)]


@pytest.mark.parametrize(
    "qrels",
    [
        ',query-id,corpus-id,score\n0,q1,"Smith, J",2\n',
        "Judged in May\n\nRelevance;Doc ID;Query ID;Judge\n2,0;Smith, J;q1;7\n",
        'q1,"Smith, J",2\n',
        "q1\t0\tSmith, J\t2\n",
    ],
)
def test_judgements_go_by_their_header_and_their_quotes(save, qrels):
    assert read_judgements(save("qrels.csv", qrels)) == {"q1": {"Smith, J": 2}}


def test_an_id_with_commas_in_trecs_qrels(save):
    assert read_judgements(save("qrels", "q1  0 A,_B,_C 1\n")) == {"q1": {"A,_B,_C": 1}}


@pytest.mark.parametrize(
    ("name", "content", "ids"),
    [
        ("queries.txt", "gold prices\n\nwheat\n", ["1", "2"]),
        ("queries.txt", "17\tgold prices\n18\twheat\n", ["17", "18"]),
        ("queries.csv", "query-id,text\n17,gold prices\n18,wheat\n", ["17", "18"]),
    ],
)
def test_queries_keep_their_lines_and_ids(save, name, content, ids):
    found = {id_: one.text for id_, one in read_queries(save(name, content)).items()}
    assert found == dict(zip(ids, ["gold prices", "wheat"], strict=True))


def vocabulary_table(path):
    return read_vocabulary([path])


@pytest.mark.parametrize(
    ("read", "content", "message"),
    [
        (read_judgements, "q1\td1\t0.5\nq1\td2\t1\n", "line 1: a judgement"),
        (read_judgements, "q1 0 d1 1\nq1 0 d1 2\n", "line 2: q1 has a second grade"),
        (read_values, "term,value\ngold,1,5\n", "line 2: expected 2"),
        (read_values, "gold\t1.500\ntin\t700\n", "line 1: cannot be sure"),
        (read_values, "term,2024\ngold,1\n", "line 1: is this a header"),
        (vocabulary_table, "uri,term,german\nurn:a,Tea,Tee\n", "needs the columns"),
        (read_values, "gold,1e999\n", "line 1: 1e999 is too large"),
        (
            vocabulary_table,
            "uri,label,broader\nurn:a,Tea,Drinks\n",
            "line 2: 'Drinks' is not a URI",
        ),
        (vocabulary_table, "uri,label,deprecated\nurn:a,Tea,active\n", "line 2: .* not 'active'"),
        (vocabulary_table, "uri,label\nurn:a,Tea\nurn:a,Coffee\n", "line 3: an earlier row"),
        (vocabulary_table, "uri,label_german\nurn:a,Tee\n", "ends in 'german'"),
    ],
)
def test_an_ambiguous_table_is_refused_at_its_line(save, read, content, message):
    with pytest.raises(InputError, match=message):
        read(save("table.csv", content))


@pytest.mark.parametrize("parents", ["urn:b;urn:c", "urn:b, urn:c", "<urn:b>|<urn:c>;"])
def test_a_vocabulary_as_people_type_it(save, parents):
    rows = f'uri,Label (de),broader,deprecated,owner\nurn:a,Tee,"{parents}",nein,Ann\n'
    found = read_vocabulary([save("v.csv", rows + "urn:b,Kraut,,-,\nurn:c,Trank,,WAHR,\n")])
    assert found.facts() >= {
        ("urn:a", "pref", "Tee", "de"),
        ("urn:a", "BROADER", "urn:b", ""),
        ("urn:a", "BROADER", "urn:c", ""),
    }
    assert found.deprecated == {"urn:c"}
    assert [one.what for one in found.triples.repairs] == [
        "cells skipped in the unknown column owner"
    ]


def test_a_title_is_told_from_a_first_row_without_a_label(save):
    found = read_vocabulary([save("v.tsv", "Source:NLF\t2024\n<urn:a>\n<urn:b>\tTea\n")])
    assert (found.concepts, found.deprecated) == ({"urn:a", "urn:b"}, {"urn:a"})


def test_a_table_copied_from_markdown_has_no_row_for_its_fence(save):
    file = save("copied.csv", "```csv\nid,text\n1,gold\n```\n")
    assert [one.id for one in read_documents([file])] == ["1"]
