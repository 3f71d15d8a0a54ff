"""Reads GIFT and Aiken, as Moodle does (question/format/gift and aiken), but more forgivingly.

Lower-case answers, a blank line among GIFT's answers and an Aiken question of several lines are
accepted. Neither format says whether to shuffle, so the rule for spreadsheets decides.
"""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise

from ..errors import UserError
from ..option_marks import MAX_OPTIONS
from .model import FULL, ZERO, Answer, Markup, Original, Syntax, between, number, other_type
from .moodle import category_path

MAX_ANSWERS = 1000  # of one question, beyond which they are not even read

_SYNTAXES: dict[str, Syntax] = {
    "moodle": "auto",
    "html": "html",
    "plain": "plain",
    "markdown": "markdown",
}
# While a question is taken apart, each escaped sign is a private-use character.
_SIGNS, _HELD = "\\:#={}~\n", "".join(map(chr, range(0xE020, 0xE028)))
_HOLD = dict(zip("\\:#={}~n", _HELD, strict=True))
_RELEASE = str.maketrans(_HELD, _SIGNS)
_ESCAPE = re.compile(r"\\([\\:#={}~n])")
# In a formula, \neq is meant as LaTeX, and not as a new line and "eq".
_ESCAPE_AMONG_FORMULAS = re.compile(r"\\([\\:#={}~]|n(?!(?:eq?|u|abla|ot|otin|eg)(?![a-z])))")
_WEIGHT = re.compile(r"%(-?\d{1,3}(?:[.,]\d*)?)%")
_GIFT_KEY = re.compile(r"(?i)\{\s*(?:[=~#}]|(?:t|f|true|false)\s*[#}])|^\s*(?:::|\$CATEGORY:)")
_AIKEN_KEY = re.compile(r"(?i)(?:answer|정답) *[:：] *(.*)")
_AIKEN_OPTION = re.compile(r"\(?([A-Za-z])[.)] *(.*)")
_HEADING = re.compile(
    r"(?!\d+[.)] )[^\n.?:=]{1,60}(?<![다까오)])"
)  # A short line, and no sentence.
# "3.", "3)", "(3)", "Q3:" or "문제 3.", but not the start of 3.5 or of the date 2024. 3. 1.
_QUESTION_NUMBER = re.compile(
    r"(?i)(?:(?:q|question|문제?) ?(?=\d+[.):] )|\((?=\d+\) )|(?=\d+[.)]))"
    r"(\d{1,5})[.):](?: +(?! |\d+\. )|(?=[^\W\d]))"
)
_DISTRIBUTED_AS = re.compile(r"(?<!\w)[A-Z] ?~ ?\w{1,12}\(")  # X ~ N(0, 1)


def questions(text: str, suffix: str) -> Iterator[Original] | None:
    """None if the text is in neither format. Both are usually saved as .txt."""
    text = re.sub(f"[{_HELD}\\ufeff]", "", text).replace("\xa0", " ").expandtabs(4)
    indented = [line.rstrip() for line in re.split(r"\r\n?|\n", text)]  # Code needs its indent.
    lines = list(map(str.lstrip, indented))
    aiken = sum(1 for line in lines if _AIKEN_KEY.match(line) and "{" not in line)
    gift = sum(1 for line in lines if _GIFT_KEY.search(line) or line.endswith("{"))
    has_options = sum(1 for line in lines if re.match(r"[ABab][.)]", line)) > 1
    if suffix == ".gift" or (gift > aiken and not (aiken and has_options and "=" not in text)):
        return _gift(indented)
    return _aiken(indented) if aiken or has_options else None


def _gift(lines: list[str]) -> Iterator[Original]:
    category: list[str] = []
    for start, text in _gift_entries(lines):
        if text.startswith("$CATEGORY:"):
            category = category_path(text.removeprefix("$CATEGORY:"))
            continue
        escape = _ESCAPE_AMONG_FORMULAS if re.search(r"\\[(\[]|\$\$", text) else _ESCAPE
        text = escape.sub(lambda found: _HOLD[found[1]], text)
        name = ""
        if titled := re.match(r"(?s)::(.*?)::", text):
            name, text = titled[1].translate(_RELEASE), text[titled.end() :].strip()
        original = Original(name, start, "", category)
        try:
            _read_gift(text, original)
        except UserError as error:
            original.refusal = error
        yield original


def _gift_entries(lines: list[str]) -> Iterator[tuple[int, str]]:
    """Each question or category, with its line. A blank line among the answers ends nothing."""
    start, entry, is_open, after_blank = 0, list[str](), False, False
    for place, indented in enumerate(lines, 1):
        line = indented.lstrip()
        if not line or line.startswith("//"):
            after_blank = after_blank or not line
            continue
        goes_on = is_open and line.startswith(("=", "~", "#", "}"))
        is_new = line.startswith("$CATEGORY:") or (line.startswith("::") and not is_open)
        if entry and (is_new or (after_blank and not goes_on) or entry[0].startswith("$CATEGORY:")):
            yield start, "\n".join(entry)
            entry, is_open = [], False
        start, after_blank = start if entry else place, False
        entry.append(indented if entry else line)
        if braces := re.findall("[{}]", _ESCAPE.sub("", line)):
            is_open = braces[-1] == "{"
    if entry:
        yield start, "\n".join(entry)


def _markup(text: str, default: Syntax) -> Markup:
    text = text.strip()
    if (named := re.match(r"\[(\w+)\]", text)) and named[1] in _SYNTAXES:
        text, default = text[named.end() :], _SYNTAXES[named[1]]
    return Markup(text.translate(_RELEASE).strip(), default)


def _read_gift(text: str, original: Original) -> None:
    before, _, rest = text.partition("{")
    body, _, after = rest.partition("}")
    # Braces in the middle of a sentence leave a blank there.
    original.text = _markup(f"{before}_____{after}" if after else before, "auto")
    if (braces := re.findall("[{}]", text)) != ["{", "}"]:
        original.text = _markup(before, "auto")
        if not braces:
            raise other_type("description")
        raise UserError("importing.gift_braces")
    if (count := body.count("=") + body.count("~")) > MAX_ANSWERS:
        raise UserError("importing.many_options", count=count, limit=MAX_OPTIONS)
    syntax = original.text.syntax
    if "####" in body:
        body, _, general = body.rpartition("####")
        original.feedback = {"any": _markup(general, syntax)}
    as_typed, body = body, body.strip()
    truth, *feedback = (part.strip() for part in body.split("#", 2))
    if not body:
        original.kind = "written"
    elif body.startswith("#"):
        original.kind, original.answers = "number", _numbers(body[1:], syntax)
        _check_signs("=" + body[1:].lstrip().removeprefix("="), original)
    elif truth.upper() in ("T", "TRUE", "F", "FALSE"):
        if_wrong, if_right = (_markup(said, syntax) for said in [*feedback, "", ""][:2])
        right, wrong = Answer(Markup(), FULL, if_right), Answer(Markup(), ZERO, if_wrong)
        original.kind = "true-false"
        original.answers = [right, wrong] if truth[0] in "Tt" else [wrong, right]
    elif "~" in body:
        original.kind = "choice" if "=" in body else "select-all"
        options = filter(str.strip, body.replace("=", "~=").split("~"))
        original.answers = [_answer(option, ZERO, syntax) for option in options]
        _check_signs(as_typed, original)
        if body.count("=") > 1 and sum(one.share == FULL for one in original.answers) > 1:
            raise UserError("importing.gift_several_keys")
    elif "=" in body and "->" in body:
        pairs = [pair.partition("->") for pair in filter(str.strip, body.split("="))]
        if not all(arrow for _, arrow, _ in pairs):
            raise UserError("importing.gift_arrow")
        original.kind, original.shuffle = "matching", True
        original.pairs = [(_markup(one, syntax), _markup(other, "auto")) for one, _, other in pairs]
    else:
        raise other_type("shortanswer")


def _check_signs(body: str, original: Original) -> None:
    """Every = and ~ starts an answer, though its author may have meant one as text."""
    for before, sign in _doubtful_signs(body):
        weight = _WEIGHT.match(before.lstrip("~= "))
        is_key = not weight[1].startswith(("-", "0")) if weight else "=" in before[:2]
        if "=" in sign or (is_key and "#" not in before):
            raise UserError("importing.gift_key_in_doubt", sign=sign[-1])
        original.note("importing.gift_tilde")


def _doubtful_signs(body: str) -> Iterator[tuple[str, str]]:
    """Each sign that is not set out as the others are, after the answer that it would belong to."""
    signs = list(re.finditer("~=|[=~]", body))
    ends = [*(sign.start() for sign in signs[1:]), len(body)]
    answers = [body[sign.start() : end] for sign, end in zip(signs, ends, strict=True)]
    gaps = [answer[len(answer.rstrip()) :] for answer in answers[:-1]]  # before each later sign
    starting = 1 + sum("\n" in gap for gap in gaps)
    opens_a_line = "\n" in body[: signs[0].start()]
    has_a_line_each = starting > 1 and (opens_a_line or 2 * starting > len(signs))
    touching = {answer[0] for answer in answers if answer[1:2].strip()}  # their text
    has_other_key = body.count("=") > 1 or bool(_WEIGHT.search(body))
    for (before, answer), sign, gap in zip(pairwise(answers), signs[1:], gaps, strict=True):
        if "\n" in gap:
            continue
        is_spaced = not answer[1:2].strip()
        is_unlike = (is_spaced and answer[0] in touching) or (not gap and any(gaps))
        formula = _DISTRIBUTED_AS.search(before[-3:] + answer[:16])
        if (
            has_a_line_each
            or (is_unlike and (sign[0] == "~" or has_other_key))
            or _open_brackets(before) > 0 > _open_brackets(answer)
            or (formula and formula.start() < len(before[-3:]))
        ):
            yield before, sign[0]


def _open_brackets(text: str) -> int:
    return sum(map(text.count, "([")) - sum(map(text.count, ")]"))


def _answer(text: str, share: Decimal, syntax: Syntax) -> Answer:
    text = text.strip()
    if text.startswith("="):
        text, share = text[1:].lstrip(), FULL
    if weight := _WEIGHT.match(text):
        text, share = text[weight.end() :], number(weight[1].replace(",", ".")) / 100
    said, _, feedback = text.partition("#")
    return Answer(_markup(said, syntax), share, _markup(feedback, syntax))


def _numbers(body: str, syntax: Syntax) -> list[Answer]:
    """Each is `5`, `5:0.1` or `4..6`. What follows a ~ is the feedback on any other number."""
    body, _, others = body.partition("~")
    answers = []
    for written in filter(str.strip, body.split("=")):
        answer = _answer(written, FULL, syntax)
        low, is_range, high = answer.text.source.partition("..")
        if is_range:
            answers.append(between(number(low), number(high), answer.share, answer.feedback))
        else:
            value, _, tolerance = answer.text.source.partition(":")
            margin = abs(number(tolerance or "0"))
            answers.append(answer._replace(text=Markup(value.strip()), tolerance=margin))
    if others:
        answers.append(Answer(Markup("*"), ZERO, _markup(others.partition("#")[2], syntax)))
    return answers


def _aiken(lines: list[str]) -> Iterator[Original]:
    entries = list(_aiken_entries(lines))
    # A paper numbers its questions itself.
    are_numbered = all(_QUESTION_NUMBER.match(stem[0]) for _, stem, some, _ in entries if some)
    for start, stem, options, key in entries:
        text = "\n".join(stem)
        first, *later = [_QUESTION_NUMBER.match(line) for line in stem or [""]]
        # Unless all have a number, "1." above "2." begins a list of statements.
        if first and (are_numbered or int(first[1]) + 1 not in [int(n[1]) for n in later if n]):
            text = text[first.end() :]
        original = Original("", start, text=Markup(text, "plain"))
        # After the letter there may be the option's own text, but no second letter.
        named = re.fullmatch(r"\(?([A-Za-z])(?:[.)]? *$|[.)] *(.+)| +[-–] +(.+))", key or "")
        place = ord(named[1].upper()) - ord("A") if named else -1
        repeated = (named[2] or named[3] or "").casefold() if named else ""
        if key is None or not stem or len(options) < 2:
            original.refusal = UserError("importing.aiken_incomplete")
        elif not 0 <= place < len(options) or repeated not in ("", options[place].casefold()):
            original.refusal = UserError("importing.aiken_key", key=key[:40])
        original.answers = [
            Answer(Markup(option, "plain"), FULL if i == place else ZERO)
            for i, option in enumerate(options)
        ]
        yield original


def _starts_anew(lines: list[str], place: int) -> bool:
    """Whether what follows is more text, and not the options of the text so far."""
    following = next(filter(None, lines[place : place + 5]), "").lstrip()
    return not _AIKEN_OPTION.match(following)


def _aiken_entries(lines: list[str]) -> Iterator[tuple[int, list[str], list[str], str | None]]:
    """Each question's first line, text, options and key. Options are lettered from A, in order."""
    start, stem, options, as_written = 0, list[str](), list[str](), list[str]()
    for place, indented in enumerate(lines, 1):
        if not (line := indented.lstrip()):
            if (
                not options
                and _HEADING.fullmatch("\n".join(stem[:3]))
                and _starts_anew(lines, place)
            ):
                yield start, stem, [], None
                start, stem = 0, []
            continue
        key, option = _AIKEN_KEY.match(line), _AIKEN_OPTION.match(line)
        letter = ord(option[1].upper()) - ord("A") if option and stem else -1
        if letter == 0 and options:  # The lettered lines so far were statements in the question.
            stem += as_written
            options, as_written = [], []
        if key:
            yield start or place, stem, options, key[1]
            start, stem, options, as_written = 0, [], [], []
        elif option and letter == len(options):
            options.append(option[2])
            as_written.append(line)
        elif options:
            yield start, stem, options, None
            start, stem, options, as_written = place, [line], [], []
        else:
            start = start or place
            stem.append(indented if stem else line)
    if stem:
        yield start, stem, options, None
