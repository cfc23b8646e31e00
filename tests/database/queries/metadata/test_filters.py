"""Filters, sorting, facets and listing, on one corpus with a column for each case."""

from collections import Counter
from datetime import date

import pytest

from kosgraph import InputError, NotFoundError

COLUMNS = {
    "views": [50, 150, "100", None],
    "years": [[1987, 1988], [1980, 1990], 1987, None],
    "label": [">100", "Zebra", "école", "apple"],
    "german": ["1.234,5", "1.500", "99", "n/a"],
    "english": ["1,234.5", "1,500", "$99", None],
    "unsettled": ["1,234", "900", None, None],
    "clashing": ["1.234,5", "1,234.5", "1,500", None],
    "code": ["007", "7", "120", None],
    "version": ["1.1", "1.10", None, None],
    "big": [2**64 + 1, 2**64, 2**53 + 1, 2**53],
    "day": ["31.01.2024", "01.02.2024", "3. März 2024", "2024-01-31T18:00:00Z"],
    "us": ["1/31/2024", "2/1/2024", None, None],
    "vague": ["01/02/2024", "03/04/2024", None, None],
    "polish": ["5 listopada 2024", "20 października 2024", None, None],
    "issued": ["1987", "1987-03-05", 1990, None],
    "draft": [True, False, None, None],
    "people": [[{"Name": "Ada", "age": 36}, {"Name": "Bo"}], {"Name": "Bo", "age": 7}, None, None],
}
TEXTS = ["gold", "gold gold", "gold and wheat", "wheat"]


@pytest.fixture(scope="module")
def shop(kg):
    rows = [
        {"id": id_, "text": TEXTS[at]} | {name: cells[at] for name, cells in COLUMNS.items()}
        for at, id_ in enumerate("abcd")
    ]
    kg.corpus("shop").add(rows, lang="en")
    yield kg.corpus("shop")
    kg.corpus("shop").drop(confirm=True)


def ids(hits):
    return "".join(hit.id for hit in hits)


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ({"views": ">100"}, "b"),
        ({"views": [">=100", "<150"]}, "c"),
        ({"views": {"<=": 100}}, "ac"),
        ({"views": {"!=": [50, 100]}}, "bd"),
        ({"views": []}, ""),
        (["views=50", "Views = 100"], "ac"),
        (["years=1987"], "ac"),
        (["years>1981", "years<1989"], "ac"),
        (["years!=1987"], "bd"),
        ({"label": ">100"}, "a"),
        (["label=>100"], "a"),
        (["german>1234"], "ab"),
        (["german=1234.5"], "a"),
        (["german>=1.500"], "b"),
        ({"german": {">": 1.234}}, "abc"),
        (["german=n/a", "german=unknown"], "d"),
        (["english<1.234,6"], "ac"),
        (["unsettled>1000"], "a"),
        (["code=007"], "a"),
        (["code=7"], "b"),
        (["views=050"], ""),
        (["version=1.10"], "b"),
        ({"big": 2**53}, "d"),
        ([f"big>{2**64}"], "a"),
        (["day=2024-01-31"], "ad"),
        (["day<=31 Jan 2024"], "ad"),
        (["day>2024-01-31T12:00"], "bcd"),
        (["day>2024-01"], "bc"),
        (["day>=02.03.2024"], "c"),
        ({"day": date(2024, 2, 1)}, "b"),
        (["us>=2024-02-01"], "b"),
        (["vague=01/02/2024"], "a"),
        (["polish>=2024-11"], "a"),
        (["issued<=1987"], "ab"),
        ({"draft": False}, "b"),
        (["people.name=Bo"], "ab"),
        (["people.age>18"], "a"),
        (["id!=a", "lang=en"], "bcd"),
    ],
)
def test_a_filter(shop, where, expected):
    assert ids(shop.search(where=where)) == expected


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"where": ["label>5"]}, "holds text"),
        ({"where": ["code>5"]}, "such as '007'"),
        ({"where": ["views>many"]}, "holds numbers.*'many' is not"),
        ({"where": ["views=many"]}, "holds numbers"),
        ({"where": ["day>100"]}, "holds dates"),
        ({"where": ["vague>2024-01-15"]}, "Day and month are ambiguous in '01/02/2024'"),
        ({"where": ["vague=2024-01-02"]}, "ambiguous"),
        ({"where": ["issued>01/02/1987"]}, "ambiguous in '01/02/1987'"),
        ({"where": ["clashing>5"]}, "decimal mark is ambiguous in '1,500'"),
        ({"where": ["people=Bo"]}, "people.Name"),
        ({"where": ["people.height>1"]}, "no document|No document"),
        ({"where": ["views"]}, "FIELD=VALUE"),
        ({"where": {"views": None}}, "not None"),
        ({"where": {"views": {">": [1, 2]}}}, "one value"),
        ({"sort": "vague"}, "ambiguous"),
        ({"sort": "views:down"}, "FIELD:desc"),
        ({"facet": "people"}, "objects"),
        ({"facet": "veiws"}, "version"),
    ],
)
def test_what_cannot_apply_is_an_error(shop, options, message):
    with pytest.raises((InputError, NotFoundError), match=message):
        shop.search("gold", **options)


def test_the_language_settles_a_decimal_mark_that_the_column_does_not(kg, name):
    kg.corpus(name).add([{"id": "a", "text": "Gold", "preis": "1.234"}], lang="de")
    assert ids(kg.corpus(name).search(where=["preis>1000"])) == "a"


@pytest.mark.parametrize(
    ("sort", "expected"),
    [
        ("views", "acbd"),
        ("views:desc", "bcad"),
        ("years:desc", "bacd"),
        ("label", "adcb"),
        ("german", "cabd"),
        ("big", "dcba"),
        ("day:desc", "cbda"),
        (["draft:desc", "label"], "abdc"),
    ],
)
def test_sorted_pages(shop, sort, expected):
    assert ids(shop.search(sort=sort)) == expected
    assert "".join(ids(shop.search(sort=sort, k=1, offset=at)) for at in range(5)) == expected


def test_ties_in_a_sort_go_by_score(shop):
    assert ids(shop.search("gold", sort="lang")) == ids(shop.search("gold")) == "bac"


def test_facets_count_all_hits(shop, cli):
    asked = "search", "gold", "--corpus", "shop", "-k", 1, "--facet", "years", "--facet", "draft"
    found = cli.json(*asked, "--where", "views>=50", "--sort", "views:desc")
    counts = [(one["value"], one["count"]) for one in found["facets"]["years"]]
    assert counts == [(1987, 2), (1980, 1), (1988, 1), (1990, 1)]
    assert found["facets"]["draft"] == [{"value": False, "count": 1}, {"value": True, "count": 1}]
    assert (found["total"], found["results"][0]["metadata"]["big"]) == (3, 2**64)
    assert "1987" in cli(*asked)
    assert len(shop.similar("a", facet="years", facet_limit=1).facets["years"]) == 1


def test_a_listing_pages_through_a_concept(demo, cli):
    corpus, asked = demo.corpus("demo"), {"concept": "demo:gold", "facet": "topic", "by_concept": 1}
    first = corpus.search(k=2, **asked)
    hits = [
        hit for at in range(0, first.total, 2) for hit in corpus.search(k=2, offset=at, **asked)
    ]
    assert len({hit.id for hit in hits}) == first.total == first.by_concept[0].hits > 2
    topics = Counter(hit.metadata["topic"] for hit in hits)
    assert {one.value: one.count for one in first.facets["topic"]} == topics
    assert cli.json("search", "--corpus", "demo")["total"] == corpus.search(" ").total == 59


def test_other_questions_take_the_same_filters(shop, cli):
    asked = "measure", "gold", "wheat", "--corpus", "shop", "--where", "views>=100"
    assert cli.json(*asked) == shop.measure("gold", "wheat", where={"views": ">=100"}).to_json()
    assert cli.json(*asked)["size_a"] == 2
    assert ids(shop.search_batch(["gold"], where=["views>100"])[0]) == "b"


def test_advice(shop, kg, name):
    assert "Without them, the query has 2 hits" in shop.search("wheat", where=["views=50"]).advice
    assert "filters" not in shop.search("zebra", where=["views=50"]).advice
    assert "such as 'n/a'" in shop.search(sort="german").advice
    kg.corpus(name).add([{"id": "a", "text": "gold"}, {"id": "b", "text": "wheat"}], lang="en")
    assert "filters" not in kg.corpus(name).similar("a").advice
