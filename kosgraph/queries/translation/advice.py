"""Tell a user how to get a dictionary for a pair of languages."""

from collections.abc import Sequence

from kosgraph.queries.translation.sources import TranslationSources
from kosgraph.store.dictionaries import Dictionary
from kosgraph.text.languages import UNDETERMINED

# Fewer entries than these leave out many everyday words.
_ENOUGH_ENTRIES = 5000

# Debian's packages of FreeDict: for each language of headwords, the languages of translations.
_FREEDICT = {
    **dict.fromkeys(["ara", "ces", "cym", "dan", "epo", "hrv", "hun", "isl", "lit"], "eng"),
    **dict.fromkeys(["slk", "slv", "srp"], "eng"),
    **dict.fromkeys(["afr", "lat", "tur"], "deu eng"),
    "deu": "bul ell eng fin fra ind ita nld pol por rus spa swe tur",
    "ell": "bul eng fin fra ind ita jpn lat lit nld nor pol por rus spa swe",
    "eng": "afr ara bul ces cym dan deu ell fin fra gle hin hrv hun ind ita jpn lat lit nld nor "
    "pol por rus spa srp swe tur",
    "fin": "bul deu ell eng fra ind ita jpn lat lit nld nor pol por swe",
    "fra": "bre bul deu ell eng fin ita jpn lat lit nld pol por rus spa swe tur",
    "gle": "eng pol",
    "ita": "bul deu ell eng fin ind jpn lit nor pol por rus spa swe tur",
    "jpn": "deu eng fra rus",
    "nld": "bul deu ell eng fin fra ind ita lat lit pol por rus spa swe",
    "pol": "bul deu ell eng fin fra gle ind ita jpn nld nor por rus spa swe tur",
    "por": "deu eng fra spa",
    "spa": "ast deu eng por",
    "swe": "bul deu ell eng fin fra ita jpn lat nld nor pol por rus spa tur",
}


def dictionary_advice(
    dictionaries: Sequence[Dictionary], source: str, target: str, corpus: str
) -> str:
    """Empty if the corpus's dictionaries are large enough, directly or through a pivot."""
    sources = TranslationSources([], dictionaries)
    pivot = sources.pivot(source, target)
    legs = [(source, pivot), (pivot, target)] if pivot else [(source, target)]
    size = min(sources.size(*leg) for leg in legs)
    if size >= _ENOUGH_ENTRIES or UNDETERMINED in (source, target):
        return ""
    name = f"{source}-{target}"
    if packages := _freedict_names(source, target):
        get = f"Run `sudo apt install {' '.join(f'dict-{one}' for one in packages)}`"
        files = " ".join(f"/usr/share/dictd/{one}.*" for one in packages)
    elif {source, target} == {"zh", "en"}:
        get, files = "Download CC-CEDICT from www.mdbg.net", "FILE"
    else:
        get, files = "Get a word list or a translation memory", f"FILE --langs {source},{target}"
    return (
        f"A {'larger ' * bool(size)}dictionary would translate more of {source} into {target}. "
        f"{get}, then `kosgraph dictionary load {name} {files}` and "
        f"`kosgraph corpus index {corpus} --dictionary {name}`."
    )


def _freedict_names(source: str, target: str) -> list[str]:
    import langcodes

    try:
        one, other = (langcodes.get(language).to_alpha3() for language in (source, target))
    except LookupError:
        return []
    directions = (one, other), (other, one)
    return [f"freedict-{a}-{b}" for a, b in directions if b in _FREEDICT.get(a, "").split()]
