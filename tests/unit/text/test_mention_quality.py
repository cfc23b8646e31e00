"""How many mentions are right, among 400 model-labelled ones that a matcher by stems found."""

import csv
import gzip
import json
from collections import Counter
from functools import cache

import pytest

from kosgraph.loaders.formats.vocabularies import read_vocabulary
from kosgraph.ontology.thesaurus_building import thesaurus_of_facts
from kosgraph.store.documents import full_text

VOCABULARIES = {"unesco": "unesco-2024.nt.gz", "stw": "stw-9.16.ttl.gz"}
LEAST_RIGHT = {"all": 0.76, "en": 0.65, "de": 0.65, "es": 0.65, "ar": 0.65}


@pytest.mark.slow
def test_most_mentions_are_right_and_most_right_ones_are_found(data):
    @cache
    def thesaurus(name):
        source = read_vocabulary([data / "vocabularies" / VOCABULARIES[name]])
        return thesaurus_of_facts(name, source.facts())

    @cache
    def texts(file):
        with (gzip.open if file.endswith(".gz") else open)(data / file, "rb") as lines:
            return {
                str(row.get("_id") or row["id"]): full_text(row.get("title") or "", row["text"])
                for row in map(json.loads, lines)
            }

    right, found, both = Counter(), Counter(), Counter()
    with (data / "mentions/judged.tsv").open(encoding="utf-8", newline="") as table:
        for row in csv.DictReader(table, delimiter="\t"):
            source = thesaurus(row["vocab"])
            mentions = source.matcher(row["lang"]).find(texts(row["file"])[row["id"]])
            is_found = any(source.uris[one.concept] == row["uri"] for one in mentions)
            for group in ("all", row["lang"]):
                right[group] += row["verdict"] == "right"
                found[group] += is_found
                both[group] += is_found and row["verdict"] == "right"
    for group in LEAST_RIGHT:
        print(f"{group}: {both[group]} right of {found[group]} found, and of {right[group]} right")
    assert all(both[group] >= least * found[group] for group, least in LEAST_RIGHT.items())
    assert both["all"] >= 0.88 * right["all"]
