"""Finds where an option or a solution names options by their marks, as "Both A and C" does."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import islice, takewhile
from typing import NamedTuple

from ..korean import agree
from ..option_marks import marks, read_marks

_CIRCLED = "[①-⑤Ⓐ-Ⓔⓐ-ⓔ❶-❺➀-➄]"
# A letter or a digit by itself: not the B of P(B), B12 or B형, nor the 3 of 0.3 or 3개.
_MARK = re.compile(
    rf"{_CIRCLED}번?|(?<![A-Za-z\d])\([A-Ea-e1-5]\)"
    r"|(?<![A-Za-z\d_.'’°^|(-])[A-Ea-e1-5](?:번|\)(?= ))?(?![A-Za-z\d_'’%#(-]|\.\w| ?[=<>])"
    r"(?=[^가-힣]|$|[과와은는이가을를도만의다나랑]|모두|둘|입니)"
)
_MARKED = re.compile(rf"(?s)({_CIRCLED}|\(?[A-Ea-e1-5][.)] ) *(\S.*)")
_JOIN = re.compile(
    r" *(?:(?:, )?(?i:and|n?or|but not|to|through)|[,&/·~–과와및]|또는|그리고|이?[나랑]) *"
)
_VERBATIM = re.compile(r"\$[^$]+\$|`[^`]*`|!\[[^\]]*\]\([^)]*\)")
_ARTICLE = re.compile(r" (?!(?:is|was|has|does|only|and|or|would|\w+[^s\W]s)\b)\w")
OPTION_WORD = r"(?:\b(?:options?|choices?|alternatives?)|선택지|선지|보기)"
_AFTER_OPTION_WORD = re.compile(rf"(?i){OPTION_WORD} ?$")
_AFTER_ANSWER = re.compile(
    r"(?i)(?:\b(?:answers?|ans|key|same as|(?:correct|right|best) (?:one|option|choice))"
    r"(?: is| are| was| (?:must|should|would) be)?(?: therefore| thus| clearly)?"
    r"|^correct ?:|답[은이]?) ?[:=]? ?[\"“]?$"
)
_CLAUSE_END = re.compile(r"(?i)[\"”]? ?(?:$|[.,;:!)\n—]|because|since|as\b|이?다|입니다|이?[고며])")
_BEFORE_VERDICT = re.compile(
    r"(?i) (?:is|are) (?:both |all |also |not |the )?(?:(?:in)?correct|wrong|right\b(?![ -]\w))"
    r"|[은는이가도만]? ?(?:모두 |둘 다 )?(?:정답|오답|옳|틀[리린렸]|맞[다는습])"
)
# After any other word, a letter is part of a name: vitamin A, 모형 B.
_CLAUSE_START = re.compile(
    r"(?i)(?:^|[.,;:(\n] ?|(?:\b(?:both|n?either|only|but|not|so|and|while|whereas|because|than"
    r"|(?:un)?like|except|as|hence|thus|therefore)|따라서|그러나|반면|[고며나만]|므로) )$"
)
FILLER = re.compile(
    rf"(?i){OPTION_WORD}|\b(?:both|n?either|only|all|and|n?or|but|not|of|the|above|answers?|is"
    r"|are|(?:in)?correct|true|false|right|wrong)\b|모두|둘 ?다|정답|옳\w+|맞\w+|틀\w+|아니\w+"
    r"|이다|입니다|[과와및만은는이가]|[^\w#]"
)
_DENIAL = re.compile(
    r"(?i)\b(?:n?either|n?or|not|none|except|same|incorrect|wrong|false)\b|또는|[나않틀]|아[니님]|제외|오답"
)
_BY_POSITION = re.compile(
    r"(?i)\b(?:first|second|third|last|previous|preceding|next)(?: two| three)?"
    r" (?:options?|choices?|answers?|of the above)\b"
    r"|(?:[앞위]의? [두세]|첫 ?번째|[두세] ?번째|마지막) (?:선택지|선지|보기)"
    r"|\bthe (?:first|second|third|fourth|fifth|last)(?: one)? is (?:(?:in)?correct|wrong)"
    r"|째(?: ?것)?[은는이가만] (?:정답|오답|답이|옳|맞다)"
)
_CONTEXT = 40  # characters either side of a mark that say what it is
_MOST_MARKS = 60  # that are looked at in one text


class Mention(NamedTuple):
    """One mark, or several joined by "and" or commas, in a text."""

    found: tuple[re.Match[str], ...]
    is_sure: bool  # Its words say that it names options, and not vitamins or events.

    @property
    def places(self) -> list[int]:
        return [_place(mark[0]) for mark in self.found]


class Mentions(NamedTuple):
    """Where a question's texts name its options."""

    options: list[list[Mention]]
    solutions: list[list[Mention]]

    @property
    def are_sure(self) -> bool:
        """A lone "C is large" may be about anything, but not beside "B is small"."""
        said = [mention for some in self.solutions for mention in some]
        named = {mention.places[0] for mention in said}
        return any(self.options) or any(one.is_sure for one in said) or len(named) > 1


def mentions(ask: str, options: Sequence[str], solutions: Sequence[str]) -> Mentions:
    """Marks that the question or a plain option brings in, as in "models A and B", are names."""
    if not any(map(_runs, (*options, *solutions))):
        return Mentions([[] for _ in options], [[] for _ in solutions])
    maybe = [[*_in_option(option)] for option in options]
    in_solutions = [[*_in_prose(text)] for text in solutions]
    plain = [option for option, some in zip(options, maybe, strict=True) if not some]
    names = {mark[0] for text in (ask, *plain) for run in _runs(text) for mark in run}
    names.update([*map(_bare, names)])
    if any(re.search(r"(?<![A-Za-z])\d", option) for option in plain):
        names.update("12345")
    if any(re.search(r"(?i)\bonly\b|만$", option) for option in plain):  # Java only, C only.
        names.update(
            m.found[0][0] for some in maybe for m in some if not (m.found[1:] or m.is_sure)
        )
    in_options = [[one for one in some if not _are_names(one, names)] for some in maybe]
    named = {place for some in in_options for one in some for place in one.places}
    is_sure = any(one.is_sure for some in in_options for one in some)
    if len(named) > in_options.count([]) or not (is_sure or named <= {*range(len(options))}):
        names.update(_bare(mark[0]) for some in maybe for one in some for mark in one.found)
        in_options = [[] for _ in options]
    said = [[one for one in some if not _are_names(one, names)] for some in in_solutions]
    return Mentions(in_options, said)


def with_printed_marks(text: str, found: Sequence[Mention], lang: str) -> str:
    """The text with the marks that a paper in that language prints: A and C are ① and ③."""
    for mark in reversed([mark for mention in found for mark in mention.found]):
        new = marks(lang)[_place(mark[0])] + "번" * (lang == "ko" and mark[0].endswith("번"))
        text = text[: mark.start()] + new + agree(new, text[mark.end() :])
    return text


def denies(option: str) -> bool:
    """Whether it is anything but a claim that all the options that it names are right."""
    return bool(_DENIAL.search(option))


def treats_alike(option: str) -> bool:
    """Whether it says the same of every option that it names, as "A but not B" does not."""
    return len(_runs(option)) == 1 and "but not" not in option.lower()


def names_a_position(text: str) -> bool:
    return bool(_BY_POSITION.search(text))


def own_marks(options: Sequence[str]) -> list[tuple[int, str]] | None:
    """The place and the text of each, if the author wrote "A. MSE", "B. Recall" and so on."""
    found = [*takewhile(bool, map(_MARKED.fullmatch, options))]
    marked = [(_place(one[1]), one[2]) for one in found if one and _without_marks(one[0])]
    return marked if sorted(place for place, _ in marked) == [*range(len(options))] else None


def _place(mark: str) -> int:
    marked = read_marks(mark)
    assert marked
    return marked.places[0]


def _bare(mark: str) -> str:
    return mark.strip("()번")


def _are_names(mention: Mention, names: Collection[str]) -> bool:
    first = mention.found[0]
    if mention.is_sure and _bare(first[0]).isdecimal():
        # Beside options that are numbers, "option 2" and "정답은 2번" are still marks.
        if "번" in first[0]:
            return first[0] in names
        if _AFTER_OPTION_WORD.search(_before(first)):
            return False
    return all(_bare(mark[0]) in names for mark in mention.found)


@lru_cache(maxsize=64)
def _runs(text: str) -> list[tuple[re.Match[str], ...]]:
    """The marks in a text, outside its formulas. Those that are joined come together."""
    masked = _VERBATIM.sub(lambda found: "_" * len(found[0]), text).replace("*", " ")
    runs: list[tuple[re.Match[str], ...]] = []
    for mark in islice(_MARK.finditer(masked), _MOST_MARKS):
        if runs and _JOIN.fullmatch(masked, runs[-1][-1].end(), mark.start()):
            runs[-1] += (mark,)
        else:
            runs.append((mark,))
    return [run for run in runs if run[1:] or not _is_article(run[0])]


def _without_marks(text: str) -> str:
    return re.sub(f"\0(?:{_JOIN.pattern}\0)*", "", _MARK.sub("\0", text))


def _is_article(mark: re.Match[str]) -> bool:
    may_be = mark[0] == "a" or (mark[0] == "A" and not re.search(r"[\w,] $", _before(mark)))
    return may_be and bool(_ARTICLE.match(mark.string, mark.end()))


def _before(mark: re.Match[str]) -> str:
    return re.sub(" +", " ", mark.string[max(0, mark.start() - _CONTEXT) : mark.start()])


def _in_prose(text: str) -> Iterator[Mention]:
    for run in _runs(text):
        first, masked, before = run[0][0], run[0].string, _before(run[0])
        after = re.sub(" +", " ", masked[run[-1].end() : run[-1].end() + _CONTEXT])
        is_circled = re.match(_CIRCLED, first)
        is_cued = _AFTER_ANSWER.search(before) or _BEFORE_VERDICT.match(after)
        # A small letter or a digit is more often a variable or a value.
        is_marklike = is_circled or first[0] in "ABCDE(" or first[1:]
        # But not one that is the whole answer, as in "The answer is b." and "So b is correct."
        is_whole_answer = first.isalpha() and (
            (_AFTER_ANSWER.search(before) and _CLAUSE_END.match(after))
            or (_CLAUSE_START.search(before) and _BEFORE_VERDICT.match(after))
        )
        is_subject = is_circled and re.match("[은는]", after) and f"{first} " not in masked
        if (
            _AFTER_OPTION_WORD.search(before)
            or (is_marklike and is_cued)
            or is_subject
            or is_whole_answer
        ):
            yield Mention(run, True)
        elif is_circled or (is_marklike and _CLAUSE_START.search(before)):
            yield Mention(run, False)


def _in_option(option: str) -> Iterator[Mention]:
    runs = [*_runs(option)]
    found = tuple(mark for run in runs for mark in run)
    rest = _without_marks(option) if found else option
    is_only_marks = found and not FILLER.sub("", rest)
    if (
        is_only_marks
        and not found[1:]
        and found[0][0] in "ABCDE"
        and re.search("(?i)only|but|not|만", rest)
    ):
        yield Mention(found, False)
        return
    if is_only_marks and found[1:]:
        has_words = re.search(r"\w", rest)
        is_range = found[0][0].isdecimal() and re.search(r"[~–/]|\b(?:to|or)\b|또는", option)
        if has_words or not is_range:
            yield Mention(found, bool(has_words or re.match(_CIRCLED, found[0][0])))
        return
    for mention in _in_prose(option):
        is_circled = re.match(_CIRCLED, mention.found[0][0])
        if mention.is_sure or mention.found[1:] or (is_circled and option[2:]):
            yield mention
