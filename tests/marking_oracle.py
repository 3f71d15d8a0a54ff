"""Marks by the manual's rules, from a record's JSON. It imports nothing of examsmith.

A correction is a tuple: ("drop", planned), ("full_credit", planned), ("accept", planned, places),
("key", planned, places) or ("points", planned, name, points). `planned` is the question's place in
version A, and `places` are among its options there or, if it has none, among its traps.
"""

import statistics
from decimal import Decimal
from fractions import Fraction
from itertools import combinations
from math import floor

LETTERS = "ABCDE"

# The steps of the RMSE and of F1, the two calculations that are asked in parts.
STEPS = {
    "n": lambda v: len(v["actual"]),
    "error": lambda v: [a - p for a, p in zip(v["actual"], v["predicted"], strict=True)],
    "squared": lambda v: [e * e for e in v["error"]],
    "total": lambda v: sum(v["squared"]),
    "mse": lambda v: v["total"] / v["n"],
    "rmse": lambda v: Fraction((Decimal(v["mse"].numerator) / v["mse"].denominator).sqrt()),
    "precision": lambda v: v["tp"] / (v["tp"] + v["fp"]),
    "recall": lambda v: v["tp"] / (v["tp"] + v["fn"]),
    "score": lambda v: 2 * v["precision"] * v["recall"] / (v["precision"] + v["recall"]),
}


def exact(number):
    if isinstance(number, list):
        return [*map(exact, number)]
    return Fraction(number).limit_denominator(10_000)


def numbers(text):
    return [Fraction(one) for one in text.split(", ")]


def listed(value):
    return value if isinstance(value, list) else [value]


def rounded(value, places):
    size = Fraction(floor(abs(value) * 10**places + Fraction(1, 2)), 10**places)
    return size if value >= 0 else -size


def subsets(items):
    return (set(some) for size in range(len(items) + 1) for some in combinations(items, size))


def planned_places(version):
    return version["order"] or range(len(version["questions"]))


def followed(question, earlier):
    """The answers that follow from a student's answers to the earlier parts, or from some."""
    follows = question["part"] and question["part"]["follows"]
    answered = (
        {s: earlier[i] for s, i in follows["earlier"].items() if earlier[i]} if follows else {}
    )
    for used in filter(None, subsets(answered)):
        values = {name: exact(value) for name, value in question["data"].items()}
        try:
            for step in follows["steps"]:
                values[step] = STEPS[step](values)
                if step in used:
                    own = numbers(answered[step])
                    values[step] = own if isinstance(values[step], list) else own[0]
        except ArithmeticError:
            continue
        result = listed(values[step])
        if not {*result, *(n for one in used for n in numbers(answered[one]))} <= {0, 1}:
            yield result


def counterparts(first, question, places):
    """The places in `question` of those answers to `first`: the same mistakes, or same words."""

    def identities(of):
        offered = of["options"] or of["traps"]
        if of["calculation"]:
            return [frozenset(one["mistakes"]) for one in offered]
        return [one["text"] for one in offered]

    wanted = {identities(first)[place] for place in places}
    return {place for place, one in enumerate(identities(question)) if one in wanted}


def credit(question, text, earlier, accepted, new_key):
    """The share of its points. `new_key` is empty if this version keeps its own."""
    way, options, answer = question["response"]["type"], question["options"], question["answer"]
    if way == "written":
        return Fraction(text) / exact(question["points"])
    if options:
        key = new_key or {i for i, one in enumerate(options) if one["correct"]}
        ticked = set(map(LETTERS.index, text))
        if way == "one-of":
            return Fraction(len(ticked) == 1 and ticked <= key | accepted)
        # An accepted option may be ticked or left, so each student gets the key that suits them.
        keys = [key | some for some in subsets(accepted)]
        return max(
            0,
            *(
                Fraction(len(ticked & one), len(one))
                - Fraction(len(ticked - one), len(options) - len(one) or 1)
                for one in keys
            ),
        )
    tolerance, places = Fraction(answer["tolerance"] or 0), answer["decimals"]
    texts = [question["traps"][i]["text"] for i in accepted | new_key]
    ways = [(numbers(one), tolerance) for one in texts + [answer["text"]] * (not new_key)]
    if not tolerance:
        places = max(places, 2)
        tolerance = Fraction(1, 2 * 10**places)
    for values in () if new_key else followed(question, earlier):
        ways.append(([rounded(one, places) for one in values], tolerance))
    typed = numbers(text)
    return max(
        Fraction(sum(abs(a - b) <= off for a, b in zip(typed, values, strict=True)), len(typed))
        for values, off in ways
    )


def points_of(record, version, name, answers, corrections):
    """By planned place: the points and the credit. A dropped question is not there."""
    marked, penalty = {}, exact(record["exam"]["penalty"])
    for position, planned in enumerate(planned_places(version)):
        question, first = (
            version["questions"][position],
            record["versions"][0]["questions"][planned],
        )
        text, worth = answers[position], exact(question["points"])
        asked = {action: rest for action, at, *rest in corrections if at == planned}
        if "drop" in asked:
            continue
        if "full_credit" in asked:
            marked[planned] = worth, 1
        elif "points" in asked and asked["points"][0] == name:
            marked[planned] = asked["points"][1], asked["points"][1] / worth
        elif not text:
            marked[planned] = 0, 0
        else:
            accepted, new_key = (
                counterparts(first, question, asked.get(action, [()])[0])
                for action in ("accept", "key")
            )
            start = position - (question["part"]["place"] if question["part"] else 0)
            share = credit(question, text, answers[start:position], accepted, new_key)
            is_lost = not share and question["response"]["type"] in ("one-of", "number")
            marked[planned] = worth * (-penalty if is_lost else share), share
    return marked


def marks(record, rows, corrections):
    """Each row is a name, a version and its answers. Those with no answers are left out."""
    exam, worth = record["exam"], [exact(q["points"]) for q in record["versions"][0]["questions"]]
    students, credits = {}, []
    for name, version, answers in (row for row in rows if any(row[2])):
        marked = points_of(record, version, name, answers, corrections)
        points, subjects, start = {i: marked[i][0] for i in sorted(marked)}, [], 0
        for subject in exam["subjects"]:
            span = [i for i in points if start <= i < start + subject["count"]]
            start += subject["count"]
            subjects.append(_scored(points, worth, span, subject["minimum"]))
        score, out_of, passed = _scored(points, worth, points, exam["pass_mark"])
        passed &= all(one[2] for one in subjects)
        students[name] = points, subjects, score, out_of, passed
        credits.append({i: share for i, (_, share) in marked.items()})
    table = [one[0] for one in students.values()]
    totals, columns = [sum(row.values()) for row in table], {}
    for i in table[0]:
        columns[i] = [row[i] for row in table]
    spread = sum(map(statistics.variance, columns.values())) / statistics.variance(totals)
    return students, {
        "mean": statistics.mean(totals),
        "median": statistics.median(totals),
        "deviation": statistics.stdev(totals),
        "reliability": len(columns) / (len(columns) - 1) * (1 - spread),
        "difficulty": [statistics.mean(Fraction(row[i]) for row in credits) for i in columns],
        "discrimination": [_with_the_rest(one, totals) for one in columns.values()],
    }


def _scored(points, worth, places, percent):
    score, out_of = sum(points[i] for i in places), sum(worth[i] for i in places)
    return score, out_of, not percent or 100 * score >= exact(percent) * out_of


def _with_the_rest(column, totals):
    rest = [total - own for total, own in zip(totals, column, strict=True)]
    is_flat = len(set(column)) == 1 or len(set(rest)) == 1
    return None if is_flat else statistics.correlation([*map(float, column)], [*map(float, rest)])
