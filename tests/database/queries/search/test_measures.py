import pytest


@pytest.fixture
def ir_measures():
    return pytest.importorskip("ir_measures")


def test_err_from_the_command_line(demo, cli, tmp_path):
    (queries := tmp_path / "queries.txt").write_text("gold-query\tprecio del oro\n")
    second = demo.corpus("demo").search("precio del oro")[1].id
    (qrels := tmp_path / "qrels.txt").write_text(f"gold-query 0 {second} 3\n")
    options = "--corpus", "demo", "--queries", queries, "--qrels", qrels
    (figure,) = cli.json("eval", "search", *options, "--measure", "ERR@10")["results"]
    assert (figure["measure"], figure["score"]) == ("ERR@10", pytest.approx(7 / 16 / 2))


def test_a_run_with_ties_is_read_in_the_order_shown(ir_measures, kg, name):
    corpus = kg.corpus(name)
    corpus.add([{"id": id_, "text": "the same harvest"} for id_ in "abcd"], lang="en")
    queries, qrels, names = (
        {"q": "harvest"},
        {"q": {"a": 2, "b": 1}},
        ["P@1", "RR@10", "nDCG", "AP"],
    )
    run = "\n".join(corpus.search_batch(queries).trec()) + "\n"
    measures = [*map(ir_measures.parse_measure, names)]
    theirs = ir_measures.calc_aggregate(measures, qrels, ir_measures.read_trec_run(run))
    ours = [one.score for one in corpus.evaluate_search(queries, qrels, measure=names)]
    assert ours == [theirs[one] for one in measures] == [1, 1, 1, 1]
