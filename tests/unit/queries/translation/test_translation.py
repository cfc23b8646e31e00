"""Learning to translate, on small model-written dictionaries."""

from dataclasses import dataclass

import pytest

from kosgraph.queries.translation import parallel_text
from kosgraph.queries.translation.advice import dictionary_advice
from kosgraph.queries.translation.corpus_translator import CorpusTranslator
from kosgraph.queries.translation.learning import learn
from kosgraph.queries.translation.lexicon import Lexicon
from kosgraph.queries.translation.sources import TranslationSources


@dataclass
class WordList:
    """What learning needs of a dictionary, without a graph."""

    languages: tuple[str, str]
    entries: list[str]

    def size(self, a, b):
        return len(self.entries) * ({a, b} == set(self.languages))

    def pairs(self, source, target):
        rows = [dict(zip(self.languages, one.split("="), strict=True)) for one in self.entries]
        rows = rows[: self.size(source, target)]
        return [row[source] for row in rows], [row[target] for row in rows]


def reliable(word, source, target, terms, *lists, guess=True):
    """The terms that a word finds alone."""
    learned = learn(TranslationSources([], lists), source, target)
    translator = CorpusTranslator.of(learned, Lexicon.of(sorted(terms.split()), target))
    translation = translator.translate([word], guess)
    link, found, _ = translator.words_of(translation)
    return {translator.lexicon.words[at] for at in found[translation.reliable[link]]}


def test_alignment_tells_the_words_of_phrases_apart():
    phrases = ["agua dulce=fresh water", "agua salada=salt water", "sopa salada=salt soup"]
    both = WordList(("es", "en"), phrases)
    for word, term in ("agua", "water"), ("dulce", "fresh"), ("sopa", "soup"):
        assert reliable(word, "es", "en", "fresh salt soup water", both) == {term}


GERMAN = WordList(
    ("de", "en"),
    ["Gift=poison", "Geschenk=gift", "gehen=go", "Kupfer=copper", "Preis=price", "Ernte=harvest"],
)


@pytest.mark.parametrize(
    ("word", "found"),
    [
        ("gift", {"poison"}),
        ("ging", {"go"}),
        ("kupferpreise", {"copper", "prices"}),
        ("kathmandu", {"kathmandu"}),
        ("katmandu", {"kathmandu"}),
        ("die", set()),
        ("hut", set()),
    ],
)
def test_what_a_word_finds(word, found):
    terms = "poison gift go copper prices kathmandu die hot"
    assert reliable(word, "de", "en", terms, GERMAN) == found


def test_no_guess_is_made_on_request():
    for word in "katmandu", "kupferpreise":
        assert not reliable(word, "de", "en", "kathmandu copper", GERMAN, guess=False)


def test_a_translation_finds_compounds_and_no_other_word_that_contains_it():
    assert reliable("price", "en", "de", "goldpreis preisen", GERMAN) == {"goldpreis", "preisen"}
    assert not reliable("gift", "en", "de", "geschehen", GERMAN)


def test_a_known_translation_silences_guesses_though_the_corpus_lacks_it():
    assert reliable("librería", "es", "en", "libraries") == {"libraries"}
    shops = WordList(("es", "en"), ["librería=bookshop"])
    assert not reliable("librería", "es", "en", "libraries", shops)


def test_an_ordinary_word_needs_more_than_resemblance():
    assert reliable("queen", "en", "es", "queden quedó casa") == set()
    assert reliable("education", "en", "es", "educación casa") == {"educación"}


def test_a_word_is_translated_without_its_accents():
    sea = WordList(("es", "en"), ["tiburón=shark"])
    assert reliable("tiburon", "es", "en", "shark whale", sea) == {"shark"}


def test_the_translation_counts_more_than_another_word_with_its_stem():
    sources = TranslationSources([], [WordList(("en", "es"), ["port=puerto"])])
    lexicon = Lexicon.of(["puerta", "puerto", "puertos"], "es")
    translator = CorpusTranslator.of(learn(sources, "en", "es"), lexicon)
    door, port, ports = translator.words_of(translator.translate(["port"])).weight
    assert 2 * door < port == ports


def test_a_stop_word_is_no_translation():
    phrases = WordList(("en", "es"), ["eat=comer", "ministry of education=ministerio de educación"])
    assert reliable("eat", "en", "es", "como comer", phrases) == {"comer"}
    assert not reliable("education", "en", "es", "de", phrases)


def test_two_dictionaries_meet_in_a_pivot():
    spanish = WordList(("es", "en"), ["cobre=copper", "cosecha=harvest"])
    assert reliable("ernte", "de", "es", "cobre cosecha", GERMAN, spanish) == {"cosecha"}
    assert reliable("cobre", "es", "de", "kupfer ernte", GERMAN, spanish) == {"kupfer"}


def test_too_much_text_is_cut_where_it_repeats(monkeypatch):
    monkeypatch.setattr(parallel_text, "_MAX_WORD_PAIRINGS", 10)
    memory = WordList(("es", "en"), ["agua=water"] * 20 + ["sopa salada=salt soup"])
    text = parallel_text.parallel_text(TranslationSources([], [memory]), "es", "en")
    assert text.source.lengths @ text.target.lengths == 10
    assert text.source.lexicon.words == ["agua", "salada", "sopa"]


@pytest.mark.parametrize(
    ("source", "target", "named"),
    [
        ("es", "en", "install dict-freedict-spa-eng dict-freedict-eng-spa`"),
        ("hi", "en", "load hi-en /usr/share/dictd/freedict-eng-hin.*`"),
        ("en", "zh", "CC-CEDICT"),
        ("vi", "de", "load vi-de FILE --langs vi,de"),
        ("de", "en", "A larger dictionary"),
    ],
)
def test_the_advice_names_a_source(source, target, named):
    advice = dictionary_advice([GERMAN], source, target, "news")
    assert named in advice
    assert advice.endswith(f"`kosgraph corpus index news --dictionary {source}-{target}`.")


def test_large_dictionaries_need_no_advice():
    german, arabic = (WordList((one, "en"), ["a=b"] * 5000) for one in ("de", "ar"))
    assert not dictionary_advice([german], "en", "de", "news")
    assert not dictionary_advice([german, arabic], "de", "ar", "news")
