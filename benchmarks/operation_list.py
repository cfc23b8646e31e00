"""Every command and every endpoint, with something to ask. A test keeps these lists complete.

The names are the same on the small and the large input. `operations` writes the files.
"""

from typing import Any, NamedTuple

WORDS = ["gold", "silver", "copper", "wheat"]
TEXT = "Drought cuts the wheat harvest and prices rise"
PAIRS = [["gold", "Gold"], ["wheat", "Weizen"], ["water", "Wasser"]]
RATED = [["gold", "silver", 9], ["gold", "wheat", 1], ["wheat", "bread", 7], ["copper", "iron", 8]]
LABELLED = [{"text": "gold", "label": "positive"}, {"text": "wheat", "label": "negative"}]
ASSIGNED = [{"text": TEXT, "subjects": ["wheat"]}]


class Operation(NamedTuple):
    """A command line, a request such as `GET /path`, or both for the same work."""

    command: str = ""
    request: str = ""
    asked: Any = None


_WORDS = " ".join(WORDS)
_CORPUS, _THESAURUS, _SPACE = "/api/corpora/texts", "/api/vocabularies/thesaurus", "/api/spaces/en"
_SUBJECTS, _PROJECT = "/api/vocabularies/subjects", "/v1/projects/subjects:texts-en"
_IN_THESAURUS = {"vocab": "thesaurus"}

LOADS = [
    "vocab load thesaurus thesaurus.rdf",
    "vocab load subjects subjects.csv",
    "dictionary load words pairs.csv --langs en,de",
    "space load en en.vec --lang en",
    "space load de de.vec --lang de",
    "corpus load texts texts.jsonl --lang en --vocab subjects",
    "corpus load few few.jsonl --lang en",
    "corpus index texts --vocab thesaurus",
    "corpus index texts --space en",
    "corpus index few --dictionary words",
    "axis create worth --space en --positive gold,silver --negative wheat,bread",
]
CHANGES = [
    "vocab exclude thesaurus water",
    "space pin en pins.csv --vocab thesaurus",
    "axis score worth --corpus texts --write",
    "corpus link texts",
    "embed space own --corpus texts",
    "vocab export thesaurus -o out.ttl",
    "corpus export texts -o out.jsonl",
    """corpus update texts 1 '{"views": 120}'""",
    "corpus remove texts 1",
    "axis drop worth --yes",
    "space drop own --yes",
    "corpus drop few --yes",
    "corpus drop texts --yes",
    "space drop de --yes",
    "space drop en --yes",
    "dictionary drop words --yes",
    "vocab drop subjects --yes",
    "vocab drop thesaurus --yes",
]
SERVER = ["db backup all.dump", "db restore all.dump --yes", "db stop", "db start", "demo"]


def _in_corpus(command: str, request: str, **asked: Any) -> Operation:
    return Operation(f"{command} --corpus texts", request.replace(" ", f" {_CORPUS}/"), asked)


def _in_thesaurus(command: str, path: str, **asked: Any) -> Operation:
    verb, _, rest = command.partition(" ")
    return Operation(f"vocab {verb} thesaurus {rest}".strip(), f"GET {_THESAURUS}{path}", asked)


QUESTIONS = [
    _in_corpus("measure gold silver", "GET measure", a="gold", b="silver"),
    _in_corpus("measure 'of the' water", "GET measure", a="of the", b="water"),
    _in_corpus("measure gold water --window 5", "GET measure", a="gold", b="water", window=5),
    _in_corpus("nearest gold", "GET nearest", term="gold"),
    _in_corpus("nearest gold --by profile", "GET nearest", term="gold", by="profile"),
    _in_corpus("project gold", "POST project", sets=["gold"]),
    _in_corpus(f"matrix {_WORDS}", "POST matrix", sets=WORDS),
    _in_corpus(f"embed vectors {_WORDS}", "POST matrix", sets=WORDS, by="q"),
    _in_corpus(f"embed compare {_WORDS} --space en", "POST distances", words=WORDS, spaces="en"),
    _in_corpus(
        "extend values.csv iron", "POST extend", values={"gold": 1, "wheat": 0}, terms="iron"
    ),
    _in_corpus(f"cohesion {_WORDS}", "POST cohesion", lists=[WORDS]),
    _in_corpus("cohesion --random 16", "POST cohesion/random"),
    _in_corpus("eval wordsim rated.csv", "POST eval/wordsim", pairs=RATED),
    _in_corpus("search 'gold prices'", "GET search", text="gold prices"),
    _in_corpus("search water --where part=1", "GET search", text="water", where="part=1"),
    _in_corpus(
        "search --where 'part>=1' --sort part:desc --facet part",
        "POST search",
        where={"part": ">=1"},
        sort="part:desc",
        facet="part",
    ),
    _in_corpus("search water --by-concept 10", "GET search", text="water", by_concept=10),
    _in_corpus("search 'Weizen und Wasser'", "GET search", text="Weizen und Wasser"),
    _in_corpus("search --like 1", "GET similar", id="1"),
    _in_corpus("search --queries queries.txt", "POST search-batch", queries=WORDS * 25),
    _in_corpus(
        "eval search --queries queries.txt --qrels qrels.txt",
        "POST eval/search",
        queries={"1": "gold"},
        qrels={"1": {"1": 1}},
    ),
    Operation("corpus list", "GET /api/corpora"),
    Operation("corpus show texts", f"GET {_CORPUS}"),
    Operation("corpus show texts 1", f"GET {_CORPUS}/mentions/1"),
    Operation("", f"GET {_CORPUS}/documents/1"),
    Operation("vocab list", "GET /api/vocabularies"),
    _in_thesaurus("show", ""),
    _in_thesaurus("show water", "/concept", concept="water"),
    _in_thesaurus("find drougt", "/find", query="drougt"),
    _in_thesaurus("tree", "/tree"),
    _in_thesaurus("similarity water drought", "/similarity", a="water", b="drought"),
    _in_thesaurus("exclude", "/exclusions"),
    _in_thesaurus("check", "/check"),
    _in_thesaurus("diff subjects", "/diff", new="subjects"),
    _in_thesaurus("audit --corpus texts", "/audit", corpus="texts"),
    Operation(
        "eval links thesaurus --corpus texts", f"GET {_THESAURUS}/eval/links", {"corpus": "texts"}
    ),
    Operation(
        f"suggest '{TEXT}' --vocab subjects --corpus texts",
        f"POST {_SUBJECTS}/suggest",
        {"text": TEXT, "corpus": "texts"},
    ),
    Operation(
        "suggest --queries queries.txt --no-evidence --vocab subjects --corpus texts",
        f"POST {_SUBJECTS}/suggest-batch",
        {"texts": WORDS * 25, "corpus": "texts"},
    ),
    Operation(
        "eval subjects assigned.jsonl --vocab subjects --corpus texts",
        f"POST {_SUBJECTS}/eval/subjects",
        {"test": ASSIGNED, "corpus": "texts"},
    ),
    Operation("dictionary list", "GET /api/dictionaries"),
    Operation(
        "dictionary lookup words wheat", "GET /api/dictionaries/words/lookup", {"word": "wheat"}
    ),
    Operation("space list", "GET /api/spaces"),
    Operation("space exemplars en --vocab thesaurus", f"GET {_SPACE}/exemplars", _IN_THESAURUS),
    Operation(
        "space compare en de --vocab thesaurus --pairs pairs.csv",
        f"POST {_SPACE}/compare",
        _IN_THESAURUS | {"other": "de", "pairs": PAIRS},
    ),
    Operation(
        f"angles '{TEXT}' --vocab thesaurus --space en",
        f"POST {_SPACE}/angles",
        _IN_THESAURUS | {"text": TEXT},
    ),
    Operation(
        "angles --corpus texts --id 1 --vocab thesaurus --space en",
        f"GET {_SPACE}/document-angles",
        _IN_THESAURUS | {"corpus": "texts", "id": "1"},
    ),
    Operation(
        "angles --corpus few --csv out.csv --concept water --vocab thesaurus --space en",
        f"POST {_SPACE}/corpus-angles",
        _IN_THESAURUS | {"corpus": "few", "concepts": ["water"]},
    ),
    Operation(f"embed sets {_WORDS} --space en", f"POST {_SPACE}/weighted-sets", {"words": WORDS}),
    Operation(f"cohesion {_WORDS} --space en", f"POST {_SPACE}/cohesion", {"lists": [WORDS]}),
    Operation("cohesion --random 16 --space en", f"POST {_SPACE}/cohesion/random", {}),
    Operation(
        "cohesion a b --matrix matrix.csv",
        "POST /api/cohesion",
        {"words": ["a", "b"], "values": [[1, 0], [0, 1]]},
    ),
    Operation(
        "embed sets --matrix distances.csv",
        "POST /api/weighted-sets",
        {"words": ["a", "b"], "values": [[0, 1], [1, 0]]},
    ),
    Operation("axis list", "GET /api/axes"),
    Operation("axis show worth", "GET /api/axes/worth"),
    Operation(f"axis score worth '{TEXT}'", "POST /api/scores", {"axes": "worth", "texts": [TEXT]}),
    Operation(
        "axis score worth --corpus few",
        "POST /api/corpus-scores",
        {"axes": "worth", "corpus": "few"},
    ),
    Operation("eval axis worth labelled.jsonl", "POST /api/axes/worth/eval", {"test": LABELLED}),
    Operation("cypher 'MATCH (d:Document) RETURN count(d)'"),
    Operation("db status"),
    Operation("db url"),
    Operation("", "GET /health"),
    Operation("", "GET /ready"),
    Operation("", "GET /metrics"),
    Operation("", "GET /v1/"),
    Operation("", "GET /v1/vocabs"),
    Operation("", "GET /v1/projects"),
    Operation("", f"GET {_PROJECT}"),
    Operation("", f"FORM {_PROJECT}/suggest", {"text": TEXT}),
    Operation("", f"POST {_PROJECT}/suggest-batch", {"documents": [{"text": TEXT}] * 32}),
    Operation("", "POST /v1/detect-language", {"text": TEXT, "languages": ["en", "de"]}),
    Operation("", "GET /reconcile/thesaurus"),
    Operation("", "FORM /reconcile/thesaurus", {"queries": '{"q": {"query": "drougt"}}'}),
    Operation("", "GET /reconcile/thesaurus/suggest/entity", {"prefix": "dro"}),
    Operation("", "GET /reconcile/thesaurus/preview", {"id": "water"}),
]
# Each once and in this order, so that the questions among them are the first after a write.
WRITES = [
    Operation("", f"POST {_CORPUS}/documents", {"documents": [{"id": "a", "text": TEXT}]}),
    Operation("", f"PUT {_CORPUS}/documents/b", {"text": TEXT}),
    Operation("", f"PATCH {_CORPUS}/documents/b", {"metadata": {"part": 1}}),
    Operation("", f"GET {_CORPUS}/search", {"text": "water", "where": "part=1"}),
    Operation("", f"POST {_PROJECT}/learn", [{"text": TEXT, "subjects": [{"uri": "wheat"}]}]),
    Operation("", f"FORM {_PROJECT}/suggest", {"text": TEXT}),
    Operation("", f"DELETE {_CORPUS}/documents/b"),
    Operation("", f"POST {_CORPUS}/remove", {"ids": ["a"]}),
]
