"""Stop words, such as articles and pronouns. Negations are left out, because axes need them."""

from functools import cache
from importlib.resources import files

from kosgraph.text.words import words


@cache
def stop_words(language: str) -> frozenset[str]:
    """Return a language's stop words, or an empty set if it has no list."""
    lines = files(__package__).joinpath("stop_words.txt").read_text("utf-8").splitlines()
    own = (line.removeprefix(language) for line in lines if line.startswith(f"{language} "))
    return frozenset(words(" ".join(own)))
