"""Each format gives clean pairs. The entries are invented, in the layouts of the real sources."""

import base64
import gzip

import pytest

from kosgraph import InputError
from kosgraph.loaders.formats.dictionaries import read_dictionary


def rows(*paths, **options):
    """The languages of a file, and its rows as `a=b`, with `|` between synonyms."""
    (table,) = read_dictionary(paths, **options)
    found = ["=".join(row).replace("\t", "|") for row in zip(*table.values(), strict=True)]
    return ",".join(table), found


@pytest.fixture
def dictd(tmp_path):
    def number(value):
        return base64.b64encode(value.to_bytes(3)).decode().lstrip("A") or "A"

    def saved(name, *entries, title="A test"):
        content, index = b"", []
        for at, entry in enumerate([title, *entries]):
            text = entry.encode() + b"\n"
            key = f"word{99 - at}" if at else "00databaseshort"
            index.append(f"{key}\t{number(len(content))}\t{number(len(text))}\n")
            content += text
        (tmp_path / f"{name}.dict.dz").write_bytes(gzip.compress(content))
        (tmp_path / f"{name}.index").write_text("".join(sorted(index)))
        return tmp_path / f"{name}.dict.dz", tmp_path / f"{name}.index"

    return saved


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ("Ufer /ˈuːfɐ/ <n>\n1. [geogr.] bank (of a river), shore\n2. edge", "bank shore edge"),
        ('Ufer /u/\nbank <n>\n   "am Ufer"  - ashore\n   Synonym: {Rand}\n\n see: {See}', "bank"),
        ("Ufer /u/ (Uf. /u/) <n>\n\n  bank; shore", "bank shore"),
        ("Ufer <n>\nI.  <N> 1.  bank\nII.  <Adj>  am Ufer (:am :Ufer)\n - ashore", "bank"),
        ("Ufer /u/\n1. bank, shore. Uferweg towpath, riverwalk.", "bank shore"),
        (
            "Ufer /u/\nriverbank <n>RB,  /r/ , shoreSH,  /s/ , edgee.d.,  /e/",
            "riverbank RB shore SH",
        ),
        ("Ufer /u/\n 1.  bank\n 2.  Uferweg /ˈuːfɐveːk/ towpath", "bank"),
        (" [rare] Ufer //u// //v//\n(noun (common))\n{Rand}bank", "bank"),
        ("Ufer /u/\nbank, the strip of land that lies beside a river or lake", "bank"),
    ],
)
def test_the_layouts_of_dictd(dictd, entry, expected):
    files = dictd("freedict-deu-eng", entry)
    assert rows(*files) == ("de,en", [f"Ufer={one}" for one in expected.split()])


def test_verbs_numbers_sentences_and_several_headwords(dictd):
    data, index = dictd(
        "freedict-deu-eng",
        "jdm./etw. helfen /h/ <v>\nto help sb./sth. <v>, to aid sb.",
        "er/sie hilft /h/\nhe/she helps",
        "nach links /n/\nto the left",
        "zu /z/\nto",
        "tausend /t/\n1,000",
        "Ja, das stimmt. /j/\nYes, it is., Yes, quite.",
        "Foto /f/, Photo /f/\nphoto",
    )
    expected = ["helfen=help", "helfen=aid", "hilft=helps", "nach links=to the left", "zu=to"]
    expected += ["tausend=1,000", "Ja, das stimmt.=Yes, it is.", "Ja, das stimmt.=Yes, quite."]
    assert rows(data)[1] == rows(index)[1] == [*expected, "Foto=photo", "Photo=photo"]


def test_a_comma_separates_headwords_except_in_ding(dictd):
    assert rows(*dictd("freedict-deu-eng", "Foto, Photo /f/\n1. a. photo"))[1] == [
        "Foto=photo",
        "Photo=photo",
    ]
    files = dictd(
        "freedict-deu-eng", "so, dass /f/\nso that", title="German - English Ding/FreeDict"
    )
    assert rows(*files)[1] == ["so, dass=so that"]


def test_wikdict_definitions_are_not_translations(dictd):
    entries = (
        "järvi /j/ <n>\nlake\nsisävesi",
        "kuu /k/\n1. moon 2.\ntaivaalla\n 3.\nyöllä\n2. month\naika",
    )
    files = dictd("freedict-fin-eng", *entries, title="suomi-English FreeDict+WikDict dictionary")
    assert rows(*files) == ("fi,en", ["järvi=lake", "kuu=moon", "kuu=month"])


def test_the_languages_of_dictd(dictd):
    entry = "maji /m/\nwater"
    assert rows(*dictd("freedict-swh-eng", entry), langs="en,sw")[0] == "sw,en"
    assert rows(*dictd("a", entry, title="Swahili-English Dictionary"))[0] == "sw,en"
    assert rows(*dictd("b", entry), langs=["sw", "en"])[0] == "sw,en"
    with pytest.raises(InputError, match="--langs"):
        rows(*dictd("c", entry))


def test_dictd_files_that_do_not_belong_together(dictd):
    data, index = dictd("freedict-deu-eng", "Ufer\nbank")
    data.write_bytes(gzip.compress(b"short"))
    with pytest.raises(InputError, match="is not the index of"):
        rows(index)
    index.unlink()
    with pytest.raises(InputError, match=r"needs freedict-deu-eng\.index"):
        rows(data)


def test_cedict(tmp_path):
    content = """# A comment
貓 猫 [mao1] /cat/CL:隻|只[zhi1],個|个[ge4]/(dialect) to hide; to lurk/
林 林 [Lin2] /surname Lin/
姓 姓 [xing4] /surname/
峯 峯 [feng1] /old variant of 峰[feng1]/see also 山峰[shan1 feng1]/Taiwan pr. [feng2]/
北大 北大 [Bei3 da4] /abbr. for 北京大學|北京大学[Bei3 jing1], Peking University, in Beijing/
"""
    (file := tmp_path / "words.u8.gz").write_bytes(gzip.compress(content.encode()))
    cats = [f"{word}={gloss}" for word in "猫貓" for gloss in ("cat", "hide", "lurk")]
    assert rows(file) == ("zh,en", [*cats, "姓=surname", "北大=Peking University"])


def test_tei(save):
    content = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><titleStmt>
    <title>Dutch-English words</title></titleStmt></teiHeader><text><body>
    <entry><form><orth>uil</orth><form type="infl"><orth>uilen</orth></form></form>
      <sense><cit type="trans"><quote>owl</quote></cit>
        <cit type="example"><quote>de uil</quote><cit type="trans"><quote>owls</quote></cit></cit>
        <sense><cit type="trans"><quote>fool
          (informal)</quote></cit></sense></sense></entry>
    <entry><form><orth>mus</orth></form><trans><tr>sparrow</tr></trans></entry>
    </body></text></TEI>"""
    assert rows(save("a.xml", content)) == ("nl,en", ["uil=owl", "uil=fool", "mus=sparrow"])


@pytest.mark.parametrize(
    ("root", "entry", "section", "group"),
    [("martif", "termEntry", "langSet", "tig"), ("tbx", "conceptEntry", "langSec", "termSec")],
)
def test_tbx(save, root, entry, section, group):
    def terms(lang, *texts):
        inner = "".join(f"<{group}>{text}</{group}>" for text in texts)
        return f'<{section} xml:lang="{lang}">{inner}</{section}>'

    old = '<term>PVC</term><termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote>'
    first = terms("en-GB", old, "<term>poly(vinyl <hi>chloride</hi>)</term>")
    first += terms("de", "<term>Vinyl</term>") + terms("fr", "<term>vinyle</term>")
    second = terms("en", "<term>resin</term>") + terms("fr", "<term>résine</term>")
    file = save("a.xml", f"<{root}><{entry}>{first}</{entry}><{entry}>{second}</{entry}></{root}>")
    assert rows(file) == ("en,de,fr", ["poly(vinyl chloride)|PVC=Vinyl=vinyle", "resin==résine"])
    assert rows(file, langs="de,fr") == ("de,fr", ["Vinyl=vinyle"])


TMX = """<?xml version="1.0" encoding="{encoding}"?><!DOCTYPE tmx {doctype}><tmx><body><tu>
<tuv xml:lang="EN-US"><note>no</note><seg>Press <bpt i="1">&lt;b></bpt>{text}<ept i="1">x</ept>,
then <hi>wait</hi>.</seg></tuv><tuv lang="de"><seg>&lt;b0>Drücken&lt;/b0>, dann warten.</seg></tuv>
</tu></body></tmx>"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "iso-8859-1"])
def test_tmx(tmp_path, encoding):
    content = TMX.format(encoding=encoding, doctype='SYSTEM "tmx14.dtd"', text="it")
    (file := tmp_path / "a.tmx").write_bytes(content.encode(encoding))
    assert rows(file) == ("en,de", ["Press it, then wait.=Drücken, dann warten."])


@pytest.mark.parametrize(
    ("doctype", "text", "message"),
    [
        (f'[<!ENTITY a "{"x" * 100}"><!ENTITY b "{"&a;" * 30}">]', "&b;", "expands to more than"),
        ('[<!ENTITY a SYSTEM "other.txt">]', "&a;", "not fetched"),
        ("", "<hi>" * 300 + "</hi>" * 300, "nested over"),
        ("", "<hi>", "line 3: mismatched tag"),
    ],
    ids=["long entity", "external entity", "deep", "malformed"],
)
def test_the_limits_of_xml(save, doctype, text, message):
    with pytest.raises(InputError, match=message):
        rows(save("a.tmx", TMX.format(encoding="utf-8", doctype=doctype, text=text)))


@pytest.mark.parametrize(
    ("name", "content", "langs"),
    [
        ("words.en-de.tsv", "to\tzu\nowl\tEule, Kauz\n", None),
        ("en-to-de.tsv", "to&nbsp;\tzu\nowl\tEule, Kauz\n", None),
        ("my-it-words.tsv", "English\tGerman\nto\tzu\nowl\tEule, Kauz\n", None),
        ("eng_ger.txt", "# birds\nto zu\nowl Eule,Kauz\n", None),
        ("de-en.tsv", "to\tzu\t0.9\nowl\tEule; Kauz (m.)\t0.8\n", "en,de"),
        ("a.csv", 'source,target\nto,zu\nowl,"Eule; Kauz"\n', "en,de"),
        ("a.csv", "My words\n\nid;English;German;note\n1;to;zu;\n2;owl;Eule, Kauz;bird\n", None),
        ("a.csv", 'term_en,de-AT\nto,zu\nowl,"Eule, Kauz"\n', "de,en"),
        ("a.txt", "en\tfr\tDeutsch\nto\tà\tzu\nowl\thibou\tEule, Kauz\n", "en,de"),
    ],
)
def test_word_lists(save, name, content, langs):
    assert rows(save(name, content), langs=langs) == ("en,de", ["to=zu", "owl=Eule|Kauz"])


def test_a_list_keeps_its_sentences_and_reports_what_it_skips(save, caplog, monkeypatch):
    monkeypatch.setattr("kosgraph.progress.log.propagate", True)
    content = "Well, yes (I think).\tNun, ja.\nowl\nto help sb.\tjdm. helfen\n"
    assert rows(save("en-de.tsv", content))[1] == ["Well, yes (I think).=Nun, ja.", "help=helfen"]
    assert "skipped 1 row with no translation, from line 2" in caplog.text


def test_lists_in_both_directions_follow_their_names(save):
    files = save("en-de.tsv", "owl\tEule\n"), save("de-en.tsv", "Kauz\towl\n")
    expected = [{"en": ["owl"], "de": ["Eule"]}, {"de": ["Kauz"], "en": ["owl"]}]
    assert read_dictionary(files, "en,de") == expected


def test_aligned_texts_are_split_at_newlines_only(tmp_path):
    (tmp_path / "a").write_bytes("One,\u2028two\x85(2)\rthree\r\n\r\nFour\tfive\r\n\r\n".encode())
    (tmp_path / "b").write_bytes(b"Eins\nNichts\nVier")
    found = rows(f"{tmp_path}/a@en", f"{tmp_path}/b@de-CH")
    assert found == ("en,de", ["One, two (2) three=Eins", "Four five=Vier"])


@pytest.mark.parametrize(
    ("arguments", "langs", "message"),
    [
        (["two.txt@en", "one.txt@de"], None, "has 2 lines, but .* has 1"),
        (["two.txt@en"], None, "has no translation"),
        (["two.txt@en", "two.txt@german"], None, "not a language tag"),
        (["two.txt"], "en,de", "line 1: not a word and its translation"),
        (["one.txt"], "en,de", "does not have a column of words"),
        (["old-new.tsv"], None, "does not say which languages"),
        (["old-new.tsv"], "en,en-GB", "different languages"),
        (["page.html"], "en,de", "not TEI, TBX or TMX"),
        (["empty.tmx"], None, "no entry with a translation"),
        (["absent.index"], None, "does not exist"),
    ],
)
def test_errors_name_the_cause(save, tmp_path, arguments, langs, message):
    save("two.txt", "This is one\nand two\n")
    save("one.txt", "Eins\n")
    save("old-new.tsv", "owl\tEule\nto\tzu\n")
    save("page.html", "<!doctype html><html><p>owl, Eule</p></html>")
    save("empty.tmx", "<tmx><body/></tmx>")
    with pytest.raises(InputError, match=message):
        read_dictionary([f"{tmp_path}/{one}" for one in arguments], langs)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "least", "row"),
    [
        ("freedict-deu-eng.index", 700_000, "König=king"),
        ("freedict-spa-eng.dict.dz", 8000, "rey=king"),
        ("cedict.txt.gz", 250_000, "国王=king"),
        ("freedict-gle-eng.tei", 1700, "stoirm=storm"),
        ("astronomy.tbx", 39, "red dwarf=enana roja"),
        ("omegat.tmx", 4500, "Esperanto=Esperanto"),
    ],
)
def test_published_dictionaries(data, name, least, row):
    _, found = rows(data / "dictionaries" / name)
    assert len(found) >= least
    assert row in found
