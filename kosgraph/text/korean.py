"""Korean writes a noun and its particles as one word. Snowball and simplemma lack Korean."""

import re

_FIRST_SYLLABLE, _SYLLABLES, _FINALS = 0xAC00, 11172, 28
_OPEN = "".join(map(chr, range(_FIRST_SYLLABLE, _FIRST_SYLLABLE + _SYLLABLES, _FINALS)))

# Many nouns end like a particle. So a particle must fit the syllable before it, which is open if
# it ends in a vowel, and the least certain ones must leave two syllables.
_PARTICLES = re.compile(
    f"""
    (?<= . ) (?:
        에서 | 에게 | 한테 | 께서 | 부터 | 까지 | 처럼 | 보다 | 마다 | 조차 | 입니다 | 에 | 들
      | (?<= [{_OPEN}] ) (?: 가 | 는 | 를 | 와 | 라는 | 라고 | 였다 )
      | (?<! [{_OPEN}] ) (?: 은 | 을 | 으로[서써]? | 이 (?: 다 | 나 | 며 | 라는 | 라고 | 었다 )? )
      | (?<= .. ) (?: 의 | 도 | 만 | 로[서써]? | (?<! [{_OPEN}] ) 과 )
    )+ $
    """,
    re.VERBOSE,
)


def without_particles(word: str) -> str:
    """`도서관에서는` becomes `도서관`."""
    return _PARTICLES.sub("", word)
