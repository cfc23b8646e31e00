"""The figures of docs/subjects.md, on the public data. `pytest -s` prints them."""

import gzip

import pytest

pytestmark = pytest.mark.slow


def lines_of(file):
    with gzip.open(file, "rt", encoding="utf-8") as lines:
        return list(lines)


def written(file, lines):
    file.write_text("".join(lines), encoding="utf-8")
    return file


def judged(case, suggester, test, lang, f1=0.0, ndcg=0.0, error=0.04):
    result = suggester.evaluate(test, lang=lang)
    figures = result.f1_at_5, result.ndcg_at_10, result.calibration_error
    print(case, *(f"{figure:.4f}" for figure in figures), sep=" | ")
    assert round(result.f1_at_5, 3) >= f1
    assert result.ndcg_at_10 >= ndcg
    assert result.calibration_error <= error
    return result


def test_archaeology(kg, data, name, tmp_path):
    folder = data / "subjects" / "archaeology"
    titles = lines_of(folder / "documents.tsv.gz")
    test = written(tmp_path / "test.tsv", titles[9::10])
    train = [title for at, title in enumerate(titles) if at % 10 != 9]
    kg.vocabulary(name).load(folder / "subjects.tsv", lang="fi")
    corpus, suggester = kg.corpus(name), kg.suggester(name, name)
    judged("titles, labels alone", kg.suggester(name), test, "fi", ndcg=0.38)
    judged("full texts, labels alone", kg.suggester(name), folder / "fulltext", "fi", 0, 0.65, 0.1)
    corpus.load(written(tmp_path / "few.tsv", train[::96][:60]), lang="fi", vocab=name)
    judged("titles, from 60", suggester, test, "fi", ndcg=0.4)
    corpus.load(written(tmp_path / "train.tsv", train), lang="fi")
    judged("titles", suggester, test, "fi", 0.28, 0.63)
    corpus.load(test, lang="fi")
    judged("full texts", suggester, folder / "fulltext", "fi", 0, 0.8, 0.1)


def test_yso(kg, data, name, tmp_path):
    folder = data / "subjects" / "yso"
    kg.vocabulary(name).load(*(f"{folder}/yso-2017-{x}.tsv.gz@{x}" for x in ("en", "fi", "sv")))
    kg.corpus(name).load(folder / "titles-en-train.tsv.gz", lang="en", vocab=name)
    labels, suggester = kg.suggester(name), kg.suggester(name, name)
    judged("en, labels alone", labels, folder / "titles-en-test.tsv.gz", "en", 0.11, 0.219)
    judged("en", suggester, folder / "titles-en-test.tsv.gz", "en", 0.209, 0.40)
    for lang in "fi", "sv":
        titles = lines_of(folder / f"titles-{lang}-20k.tsv.gz")[-1000:]
        test = written(tmp_path / f"{lang}.tsv", titles)
        alone = judged(f"{lang}, labels alone", labels, test, lang)
        judged(f"{lang}, from English", suggester, test, lang, ndcg=alone.ndcg_at_10)
