import subprocess
import sys
from itertools import product
from string import ascii_lowercase

import langcodes
import pytest
from hypothesis import given, strategies as st

from kosgraph.text.languages import language_of, preference, primary, standard_tag
from kosgraph.text.lemmas import lemmas
from kosgraph.text.stems import stems
from kosgraph.text.stop_words import stop_words


@pytest.mark.parametrize(
    "tags",
    [
        "no nb nob nor nb-NO no-bok",
        "fil tl tgl TL-ph",
        "de deu ger DE de_AT de-1996",
        "he iw heb",
        "zh cmn zh-cmn-Hans zho cmn-Hant-TW",
        "ar arb",
        "fa pes prs",
        "nn nno no-nyn",
    ],
)
def test_tags_of_one_language_are_equal_in_files_and_in_requests(tags):
    assert {read(tag) for tag in tags.split() for read in (primary, language_of)} == {
        tags.split()[0]
    }


def test_the_shortcut_for_two_letters_agrees_with_the_registry():
    for code in {*map("".join, product(ascii_lowercase, repeat=2))} - {"nb"}:
        assert standard_tag(code) == langcodes.standardize_tag(code, macro=True)


@given(st.text("abdenNx019-_ é", max_size=14) | st.text(max_size=5))
def test_any_tag_has_a_language(tag):
    assert "-" not in primary(tag)


def test_the_label_with_the_tag_asked_for_comes_first():
    def ordered(tags, wanted):
        return sorted(tags.split(), key=lambda tag: preference(tag, wanted))

    assert ordered("en nb-NO nb nn no", "no") == ["no", "nb", "nb-NO", "en", "nn"]
    assert ordered("de deu-AT en", "de-AT") == ["deu-AT", "de", "en"]


def test_the_standard_tags_reach_each_library():
    norwegian, filipino = primary("nb"), primary("tl")
    assert stems(["husene"], norwegian) == lemmas(["husene"], norwegian) == ["hus"]
    assert stems(["kumakain"], filipino) == ["kain"]
    assert "hvem" in stop_words(norwegian)
    assert "ang" in stop_words(filipino)


def test_common_tags_need_no_registry():
    code = (
        "import sys; from kosgraph.text.languages import *; "
        "print(language_of('de'), primary('fi'), primary('en-GB'), 'langcodes' in sys.modules)"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", code]).split() == b"de fi en False".split()
    )
