"""A new document format needs one new file and one line, tried on a copy of the package."""

import json
import shutil
import subprocess
import sys
import zlib
from pathlib import Path

import kosgraph

READER = """
import zlib

from kosgraph.loaders.formats.files import open_bytes, read_bytes
from kosgraph.loaders.formats.readers.base import DocumentReader, FormatMatch


def recognise(file):
    with open_bytes(file.path) as stream:
        return FormatMatch.SIGNATURE if stream.read(2) == b"\\xffC" else FormatMatch.NONE


def read(file):
    title, text = zlib.decompress(read_bytes(file.path)[2:]).decode().split("\\0")
    yield str(file.path), {"id": file.id, "title": title, "text": text}


READER = DocumentReader("card", (".card",), read, recognise)
"""
RUN_COMMANDS = """
import json, sys
from kosgraph.service.cli import kosgraph
for arguments in json.load(sys.stdin):
    kosgraph.main([*arguments, "--json"], standalone_mode=False)
"""


def card(title, text, signature=b"\xffC"):
    return signature + zlib.compress(f"{title}\0{text}".encode())


def test_a_binary_format_works_in_every_command(demo, name, tmp_path):
    package = shutil.copytree(Path(kosgraph.__file__).parent, tmp_path / "kosgraph")
    readers = package / "loaders" / "formats" / "readers"
    (readers / "cards.py").write_text(READER)
    registry = readers / "__init__.py"
    registry.write_text(registry.read_text().replace("_MODULES = (", '_MODULES = (\n    "cards",'))

    (tmp_path / "box").mkdir()
    (tmp_path / "box" / "inside.card").write_bytes(card("Mines", "Gold is mined."))
    (tmp_path / "box" / "note.txt").write_text("Milk is sold.")
    (tmp_path / "named.card").write_bytes(card("Harvest", "The wheat is ripe."))
    (tmp_path / "misnamed.txt").write_bytes(card("Bakers", "Bread is baked."))
    (tmp_path / "unsigned.bin").write_bytes(card("Cups", "Coffee is served.", b"\xff?"))
    load = ["corpus", "load", name, "--lang", "en"]
    commands = [
        [*load, "box", "named.card", "misnamed.txt"],
        [*load, "unsigned.bin", "--format", "card"],
        ["search", "--corpus", name, "--queries", "named.card"],
        ["suggest", "--vocab", "demo", "--lang", "en", "--queries", "box"],
        ["suggest", "--vocab", "demo", "--lang", "en", "--file", "misnamed.txt"],
    ]
    done = subprocess.run(
        [sys.executable, "-c", RUN_COMMANDS],
        input=json.dumps(commands),
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    loaded, forced, search, batch, single = map(json.loads, done.stdout.splitlines())

    assert (loaded["added"], forced["added"]) == (4, 1)
    ids = ["inside", "note", "named", "misnamed", "unsigned"]
    titles = [demo.corpus(name).document(id_).title for id_ in ids]
    assert titles == ["Mines", "", "Harvest", "Bakers", "Cups"]
    assert search["results"][0]["results"][0]["id"] == "named"
    assert "gold" in [one["label"] for one in batch["results"][0]["results"]]
    assert single["results"][0]["label"] == "bread"


def test_a_load_in_another_format_is_not_a_repeated_load(kg, cli, name, save):
    path = save("notes.txt", "text\nfirst\nsecond\n")
    assert kg.corpus(name).load(path, lang="en").added == 1
    assert kg.corpus(name).load(path, lang="en", format="table").added == 2
    message = cli.error("corpus", "load", name, path, "--format", "pdf")
    assert message.endswith("Use one of these: annif, json, table, text.")
