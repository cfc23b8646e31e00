import pytest

from kosgraph import InputError, SimilarityMatrix

MATRIX = ",cat,dog,car\ncat,1,0.9,0.2\ndog,0.9,1,0.4\ncar,0.2,0.4,1\n"


@pytest.fixture(scope="module")
def farm(kg):
    kg.corpus("farm").add(["hen egg", "hen egg cow", "cow milk", "hen", "tax"], lang="en")
    return kg.corpus("farm")


@pytest.mark.parametrize(
    "content",
    [
        MATRIX,
        "Similarities\n\n" + MATRIX.replace(",", ";").replace(".", ",") + ";;;\n",
        "word\tcar\tcat\tdog\ncat\t0.2\t1\t0.9\ndog\t0.4\t0.9\t1\ncar\t1\t0.2\t0.4\n",
    ],
)
def test_the_papers_values_from_a_matrix_file(cli, tmp_path, content):
    (tmp_path / "matrix.csv").write_text(content)
    found = cli.json("cohesion", "cat", "dog", "car", "--matrix", tmp_path / "matrix.csv")
    assert [found["ssa"], found["ssv"], found["deviation"]] == pytest.approx(
        [0.5, 0.086667, 0.294392], abs=1e-6
    )
    assert found["least_fitting"] == "car"
    assert found["distances"] == [[1 - one for one in row] for row in found["similarities"]]
    shown = cli.json(
        "cohesion", "cat", "dog", "car", "--matrix", tmp_path / "matrix.csv", "--distances"
    )
    assert (shown["by"], shown["values"]) == ("distance", found["distances"])


def test_from_a_corpus(farm, cli):
    found = cli.json("cohesion", "hen", "egg", "tax", "--corpus", "farm")
    assert found["similarities"] == [[1, 0.8, 0], [0.8, 1, 0], [0, 0, 1]]
    assert (found["ssa"], found["least_fitting"]) == (pytest.approx(0.8 / 3), "tax")
    assert farm.cohesion(["hen", "egg"], by="jaccard").ssa == 2 / 3
    assert farm.cohesion(["hen", "hen"]).ssa == 1


def test_many_and_random_lists(farm, cli, tmp_path):
    (tmp_path / "lists.csv").write_text("hen,egg,\ncow,milk,tax\n")
    found = cli.json("cohesion", "--lists", tmp_path / "lists.csv", "--corpus", "farm")
    assert [one["words"] for one in found["results"]] == [["hen", "egg"], ["cow", "milk", "tax"]]
    draw = ("cohesion", "--random", 16, "--size", 3, "--corpus", "farm", "--seed")
    first = cli.json(*draw, 1, "--plot", tmp_path / "bars.png")
    assert len(first["results"]) == 16
    assert first == cli.json(*draw, 1) != cli.json(*draw, 2)
    assert (tmp_path / "bars.png").read_bytes().startswith(b"\x89PNG")


def test_bad_input_is_named(farm, cli):
    assert "list has only 'hen'" in cli.error("cohesion", "hen", "--corpus", "farm")
    assert "'eggs' was not found" in cli.error("cohesion", "hen", "eggs", "--corpus", "farm")
    for values, rule in [
        ([[1, 0.1], [0.2, 1]], "same both ways"),
        ([[1, 2], [2, 1]], "from 0 to 1"),
        ([[1, 0], [0, 0.5]], "must be 1"),
    ]:
        with pytest.raises(InputError, match=rule):
            SimilarityMatrix(["a", "b"], values)
