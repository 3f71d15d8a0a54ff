"""How often the report tells a mistake from a guess: `python benchmarks/shared_mistakes.py`.

A simulated student knows half of the answers and guesses the rest. A planted mistake is held by
40% of the class, who give its answer wherever their own version offers it.
"""

import random
import sys
from collections import Counter

from examsmith import exam, worksheet
from examsmith.marking.model import Response, Result
from examsmith.marking.tally import Tally
from examsmith.paper.student import Student
from examsmith.question.given import Given, read_answer
from examsmith.question.judge import judge_all
from examsmith.question.model import OneOf

CHANCE = random.Random(1)
PAPERS = {
    "model-evaluation": lambda count: exam("model-evaluation", versions=count, seed=1),
    "bigdata-analysis": lambda count: exam("bigdata-analysis", versions=count, seed=1),
    "worksheet regression": lambda count: worksheet("regression", n=10, versions=count, seed=1),
}
POOL = 100  # versions, from which each class is dealt its own


def lures(question):
    """By mistake: the wrong answer that it gives by itself."""
    if type(question.response) is OneOf:
        wrong = [(o, Given(options=(i,))) for i, o in enumerate(question.options) if not o.correct]
    else:
        wrong = [(trap, read_answer(question, trap.text)) for trap in question.traps]
    names = question.mistake_names
    return {(o.mistakes[0], names[o.mistakes[0]]): a for o, a in wrong if len(o.mistakes) == 1}


def answer(question):
    if CHANCE.random() < 0.5:
        keys = question.keys
        return Given(options=keys) if keys else read_answer(question, question.answer.text)
    if question.options:
        return Given(options=(CHANCE.randrange(len(question.options)),))
    return read_answer(question, f"{question.answer.value * CHANCE.uniform(0, 2):.2f}")


def marked(dealt, size, planted=None):
    """The class's mistakes, as `grade` ranks them."""
    tally, results = Tally(len(dealt[0][0].questions)), {}
    holders = set(CHANCE.sample(range(size), round(0.4 * size)))
    for place, (version, offers) in enumerate(dealt):
        sat = {}
        for index in range(place, size, len(dealt)):
            held = planted if index in holders else None
            given = [
                o.get(held) or answer(q) for q, o in zip(version.questions, offers, strict=True)
            ]
            responses = tuple(map(Response, given, judge_all(version.questions, given)))
            sat[index] = Result(Student(str(index)), "", place, responses, (), (), 0, 1, None)
        tally.add(version, sat)
        results |= sat
    return tally.mistakes(results)


def measure(pool, count, size, classes):
    quiet, found = 0, Counter()
    for _ in range(classes):
        dealt = CHANCE.sample(pool, count)
        quiet += not any(one.shared for one in marked(dealt, size))
        met = Counter(key for _, offers in dealt for key in {key for o in offers for key in o})
        wide = [key for key in met if 2 * met[key] > count]
        for name, keys in (("any", met), ("wide", wide)):
            planted = CHANCE.choice(sorted(keys))
            first = marked(dealt, size, planted)[0]
            found[name] += first.shared and (first.id, first.name) == planted
    return " | ".join(f"{n / classes:.0%}" for n in (quiet, found["wide"], found["any"]))


if __name__ == "__main__":
    classes = int(sys.argv[1]) if sys.argv[1:] else 100
    print("Paper | Students | Versions | Guessing raises none | First, if most met it | First, any")
    pools = {
        name: [(one, list(map(lures, one.questions))) for one in make(POOL).versions]
        for name, make in PAPERS.items()
    }
    for size in (60, 20, 300):
        for name, pool in pools.items():
            for count in (1, 4, min(size, POOL)):
                rates = measure(pool, count, size, classes // 5 if size > 100 else classes)
                print(f"| {name} | {size} | {count} | {rates} |", flush=True)
