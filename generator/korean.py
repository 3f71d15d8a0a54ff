"""Korean endings, which change with the sound before them: 3은 but 2는."""

import re
from functools import lru_cache

_AFTER_CONSONANT = {"는": "은", "가": "이", "를": "을", "와": "과", "로": "으로"}
_AFTER_VOWEL = {closed: open_ for open_, closed in _AFTER_CONSONANT.items()}
# Patterns with Hangul ranges are slow to compile, so they are compiled on first use.
# Whole particles only, so that the 가 of 가지 and the 이 of 이다 stay as they are.
_PARTICLE = (
    r"([’”'\"}]?)([은는이가을를]|[과와](?=[는의도]?(?![가-힣]))|으?로(?=(?:[는도서써의]|부터)?(?![가-힣])))"
    r"(?:(?<=[과와로])|(?![가-힣]))"
)
_ASIDE = re.compile(r"(?<=\w)\([^()]*\)$")
_FRACTION = re.compile(r"(\d+)/\d+$")
_LAST_SOUND = r"([0-9A-Za-z가-힣%²³①-⑤])[^0-9A-Za-z가-힣%²³①-⑤]*$"
# The last syllable of each sign as it is read aloud. A final 0 is read 영, 십, 백, 천 or 만,
# which all end in a consonant.
_READ = dict(
    zip("0123456789%²³①②③④⑤LMNR", "영일이삼사오육칠팔구트곱곱일이삼사오엘엠엔알", strict=True)
)
_NO_FINAL, _NIEUN, _RIEUL = 0, 4, 8


@lru_cache(maxsize=4096)
def agree(word: str, following: str) -> str:
    """`following`, with a particle at its start changed to suit `word`."""
    particle = re.match(_PARTICLE, following) if max(following[:2], default="") >= "가" else None
    final = _final_consonant(word) if particle else None
    if particle is None or final is None:
        return following
    fitting = _AFTER_VOWEL.get(particle[2], particle[2])
    if final != _NO_FINAL and not (fitting == "로" and final == _RIEUL):
        fitting = _AFTER_CONSONANT[fitting]
    return particle[1] + fitting + following[particle.end() :]


def _final_consonant(word: str) -> int | None:
    # 재현율(민감도) agrees with 재현율, and 3/5 is read "5분의 3".
    spoken = _FRACTION.sub(r"\1", _ASIDE.sub("", word))
    if (last := re.search(_LAST_SOUND, spoken)) is None:
        return None
    syllable = _READ.get(last[1].upper(), last[1])
    return (ord(syllable) - ord("가")) % 28 if syllable >= "가" else _NO_FINAL


def imperative(sentence: str) -> str:
    """A step of a working as an exam's instruction: 더한다 is 더하시오, and 찾는다 is 찾으시오."""
    stem = sentence.rstrip(". ")
    if stem.endswith("는다"):
        return stem[:-2] + "으시오"
    if len(stem) > 1 and stem[-1] == "다" and _final_consonant(stem[-2]) == _NIEUN:
        return stem[:-2] + chr(ord(stem[-2]) - _NIEUN) + "시오"
    return sentence
