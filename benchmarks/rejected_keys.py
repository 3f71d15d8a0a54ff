"""How often the report points out a key, wrong or sound: `python benchmarks/rejected_keys.py`.

A simulated student knows an answer with a chance that rises with their ability (a logistic model),
and otherwise guesses. Where questions have traps, one who does not know picks the same wrong option
seven times in ten. With a wrong key, those who know one question pick what the record calls wrong.
"""

import random
import sys
from math import exp

from examsmith import exam
from examsmith.marking.counterparts import meaning
from examsmith.marking.mark import mark
from examsmith.marking.model import Submission
from examsmith.paper.student import Student
from examsmith.question.given import Given, read_answer

CHANCE = random.Random(1)


def wrong_options(paper):
    """By version and planned question: the position of each wrong option, by its meaning."""
    return [
        [
            {meaning(q, one): i for i, one in enumerate(q.options) if not one.correct}
            for q in version.as_planned()
        ]
        for version in paper.versions
    ]


def pointed_out(paper, wrongs, size, trap=0.0, miskeyed=None):
    levels = [CHANCE.gauss(-0.3, 1) for _ in wrongs[0]]
    lures = [CHANCE.choice(list(offered)) if offered else None for offered in wrongs[0]]
    submissions = []
    for index in range(size):
        place, ability = index % len(wrongs), CHANCE.gauss(0, 1)
        version, answers = paper.versions[place], []
        for planned, question in zip(version.order or range(99), version.questions, strict=False):
            knows = CHANCE.random() < 1 / (1 + exp(1.2 * (levels[planned] - ability)))
            lure = wrongs[place][planned].get(lures[planned])
            if not question.options:
                answers.append(read_answer(question, question.answer.text if knows else "98765"))
            elif knows and planned != miskeyed:
                answers.append(Given(options=question.keys))
            elif lure is not None and (knows or CHANCE.random() < trap):
                answers.append(Given(options=(lure,)))
            else:
                answers.append(Given(options=(CHANCE.randrange(len(question.options)),)))
        submissions.append(Submission(Student(f"S{index}"), version.label, answers))
    return {one.label for one in mark(paper, submissions, confirm=True).rejected_keys}


if __name__ == "__main__":
    classes = int(sys.argv[1]) if sys.argv[1:] else 200
    print("Students | Versions | Sound keys: an alarm | The same, with traps | A wrong key: found")
    for count in (1, 4):
        paper = exam("model-evaluation", versions=count, seed=1, lang="ko")
        wrongs = wrong_options(paper)
        picked = [i for i, offered in enumerate(wrongs[0]) if offered]
        for size in (20, 30, 60, 120):
            sound = traps = found = 0
            for _ in range(classes):
                sound += bool(pointed_out(paper, wrongs, size))
                traps += bool(pointed_out(paper, wrongs, size, trap=0.7))
                planned = CHANCE.choice(picked)
                found += str(planned + 1) in pointed_out(paper, wrongs, size, miskeyed=planned)
            rates = " | ".join(f"{n / classes:.0%}" for n in (sound, traps, found))
            print(f"| {size} | {count} | {rates} |", flush=True)
