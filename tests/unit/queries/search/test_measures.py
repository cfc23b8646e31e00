"""Effectiveness measures and TREC runs, against ir-measures."""

import random
import shutil

import pytest

from kosgraph import InputError
from kosgraph.exports import trec_lines
from kosgraph.queries.search.measure_formulas import Judged
from kosgraph.queries.search.measures import parse_measure

NAMES = """
P@1 Precision@5 P(rel=2)@10 P(judged_only=True)@3 P(cutoff=4,rel=1) R@5 Recall(judged_only=True)@5
RR MRR@3 RR(rel=2)@10 RR(judged_only=True) Rprec RPrec(rel=2) Rprec(judged_only=True)
AP MAP@5 AP(rel=2,judged_only=True) infAP infAP(rel=2) Bpref BPref(rel=2)
nDCG NDCG@5 nDCG(judged_only=True)@5 nDCG(gains={0:0,1:1,2:5,3:9})@10 nDCG(dcg='exp-log2')@10 ERR@10
NumQ NumRel NumRet NumRelRet NumRet(rel=2) SetP SetRelP SetP(rel=2) SetR SetF SetF(beta=0.5) SetAP
Success@1 Success(rel=3)@5 IPrec@0.0 IPrec@0.25 IPrec@0.3 IPrec@0.5 IPrec@1.0 Judged Judged@5
Compat Compat(p=0.8,normalize=False) Accuracy Accuracy(rel=2)
"""


@pytest.fixture
def ir_measures():
    return pytest.importorskip("ir_measures")


@pytest.mark.parametrize("name", NAMES.split())
def test_a_measure_agrees_with_ir_measures(ir_measures, name):
    if ("ERR" in name or "exp" in name) and not shutil.which("perl"):
        pytest.skip("ir-measures needs Perl for this one")
    chance, documents = random.Random(name), [f"d{number}" for number in range(30)]
    qrels, run, queries = {}, {}, []
    for query in map(str, range(1, 61)):  # its Perl script takes only numbers
        judged = chance.sample(documents, chance.randint(1, 20))
        grades = {id_: chance.choice([-1, 0, 0, 1, 1, 2, 3]) for id_ in judged} | {"other": 0}
        hits = [*chance.sample(documents, chance.randint(0, 25)), "unjudged"]
        qrels[query], run[query] = grades, {id_: 100.0 - at for at, id_ in enumerate(hits)}
        queries.append(Judged([grades.get(id_) for id_ in hits], [*grades.values()]))
    ours, theirs = parse_measure(name), ir_measures.parse_measure(name)
    expected = ir_measures.calc_aggregate([theirs], qrels, run)[theirs]
    assert (str(ours), ours.over(queries)) == (str(theirs), pytest.approx(expected, abs=1e-5))


@pytest.mark.parametrize("name", [name for name in NAMES.split() if not name.startswith("Num")])
def test_no_hits_or_nothing_relevant_count_as_zero(name):
    assert parse_measure(name).over([Judged([], [1, 0]), Judged([None], [0])]) == 0


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("best", "one of these measures: Accuracy, AP"),
        ("P@", "Use a name such as"),
        ("P(2)@5", "Use a name such as"),
        ("P(rel=print())@5", "Use a name such as"),
        ("P", "without a cutoff"),
        ("P@0", "cutoff cannot be 0"),
        ("nDCG(dcg='ln')", "dcg cannot be 'ln'"),
        ("Bpref@10", "Bpref has no cutoff"),
    ],
)
def test_a_bad_name_gets_advice(name, advice):
    with pytest.raises(InputError, match=advice):
        parse_measure(name)


def test_scores_in_a_run_fall_strictly_and_hardly_change():
    scores = [2.5, 2.5, 2.5 - 1e-12, 1.0, 0.0, 0.0]
    lines = trec_lines("q", zip("abcdef", scores, strict=True))
    written = [float(line.split()[4]) for line in lines]
    assert written == sorted(set(written), reverse=True)
    assert written == pytest.approx(scores, abs=1e-6)
