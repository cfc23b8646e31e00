"""Subject suggestion compared with Annif. KOSGRAPH_BENCH_SHARE=0.05 uses 5% of the titles."""

import gzip
import os
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from benchmarks.annif import BONSAI, TFIDF, Annif
from benchmarks.harness import Bench, Row, seconds
from kosgraph.arrays import batches

SHARE = float(os.environ.get("KOSGRAPH_BENCH_SHARE", "1"))


def rows(bench: Bench) -> Iterator[Row]:
    yield from archaeology(bench)
    yield from yso(bench)


def archaeology(bench: Bench) -> Iterator[Row]:
    folder = bench.data / "subjects" / "archaeology"
    vocabulary, documents = folder / "subjects.tsv", folder / "documents.tsv.gz"
    bench.kg.vocabulary("archaeology").load(vocabulary, lang="fi")
    bench.kg.corpus("archaeology").load(documents, lang="fi", vocab="archaeology")
    annif = Annif.set_up(bench.scratch / "tfidf", vocabulary, "fi", TFIDF)
    annif.train(documents)

    text = folder / "fulltext" / "385445.txt"
    command = "suggest", "--file", text, "--vocab", "archaeology", "--corpus", "archaeology"
    bench.command(*command)
    ours = seconds(lambda: bench.command(*command), 5)
    theirs = seconds(lambda: annif.run("suggest", annif.project, text), 5)
    yield Row("`suggest` as a whole command, with evidence", ours, "`annif suggest`", theirs, 2)

    suggester, titles = bench.kg.suggester("archaeology", "archaeology"), titles_of(documents)
    waiting = iter(titles)
    one = seconds(lambda: suggester.suggest(next(waiting), lang="fi", evidence=False), 500)
    yield Row("Suggest for one title, 130 concepts", one)
    yield Row("The same with evidence", seconds(lambda: suggester.suggest(next(waiting)), 200))
    yield batch_row(suggester, titles, "fi", "130 concepts")


def yso(bench: Bench) -> Iterator[Row]:
    folder = bench.data / "subjects" / "yso"
    vocabulary = unpacked(folder / "yso-2017-en.tsv.gz", bench.scratch, 1)
    train = unpacked(folder / "titles-en-train.tsv.gz", bench.scratch, SHARE)
    test = unpacked(folder / "titles-en-test.tsv.gz", bench.scratch, SHARE)
    titles = titles_of(folder / "titles-en-test.tsv.gz")

    bench.command("vocab", "load", "yso", vocabulary, "--lang", "en")
    load = "corpus", "load", "yso", train, "--lang", "en", "--vocab", "yso"
    loading = seconds(lambda: bench.command(*load))
    command = "suggest", titles[0], "--vocab", "yso", "--corpus", "yso"
    learning = seconds(lambda: bench.command(*command))
    yield Row("`suggest` as a whole command, YSO", seconds(lambda: bench.command(*command), 5))

    suggester, corpus, numbers = bench.kg.suggester("yso", "yso"), bench.kg.corpus("yso"), count()
    quality = suggester.evaluate(test, lang="en")
    yield batch_row(suggester, titles, "en", "YSO")

    def add_and_suggest() -> None:
        corpus.add([{"text": f"Vikings, part {next(numbers)}", "subjects": ["Vikings"]}], lang="en")
        suggester.suggest(titles[0])

    yield Row("Add a document to YSO's titles and suggest again", seconds(add_and_suggest, 3))

    annif = Annif.set_up(bench.scratch / "bonsai", vocabulary, "en", BONSAI)
    training, theirs = annif.train(train), annif.evaluate(test)
    check = (
        f"F1@5 {quality.f1_at_5:.3f} against {theirs['F1@5']:.3f}, "
        f"nDCG@10 {quality.ndcg_at_10:.3f} against {theirs['NDCG@10']:.3f}"
    )
    work = f"Learn from {quality.learned_from:,} loaded titles: the first `suggest` command"
    yield Row(work, learning, "`annif train`, Omikuji Bonsai", training, 10, check)
    yield Row("The same with `corpus load`", loading + learning, "the same", training, 4)


def batch_row(suggester, titles: list[str], lang: str, size: str) -> Row:
    def suggest_all() -> None:
        for some in batches(titles[:3200], 32):
            suggester.suggest_batch(some, lang=lang, evidence=False)

    taken = seconds(suggest_all)
    work = f"Suggest for 3,200 titles in batches of 32, {size}"
    return Row(work, taken, check=f"{3200 / taken:,.0f} titles a second")


def lines_of(file: Path) -> list[str]:
    with gzip.open(file, "rt", encoding="utf-8") as lines:
        return list(lines)


def titles_of(file: Path) -> list[str]:
    return [line.split("\t")[0] for line in lines_of(file)]


def unpacked(file: Path, folder: Path, share: float) -> Path:
    lines, copy = lines_of(file), folder / file.stem
    copy.write_text("".join(lines[: round(share * len(lines))]), encoding="utf-8")
    return copy
