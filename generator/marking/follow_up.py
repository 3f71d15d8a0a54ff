"""A worksheet on the mistakes that a class shares."""

from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest

from msgspec.structs import replace

from ..bank.catalogue import Bank
from ..errors import Problems, UserError
from ..notices import tell, warn
from ..paper.assignments import distinct_versions
from ..paper.model import Paper, Version
from ..paper.numbering import question_labels
from ..paper.redraw import Seen
from ..paper.series import identity, items_asked
from ..paper.versions import Job, name_like, one_line, version_label
from ..question.model import Question
from .model import CommonMistake, Marks
from .review import Fresh, Run


def follow_up_paper(marks: Marks, bank: Bank, each: int, seed: int) -> Paper:
    """The mistakes take turns, so that no two questions in a row are worked alike."""
    old = marks.paper
    if not (shared := marks.shared):
        raise UserError("redraw.none_shared" if marks.present else "grade.no_answers")
    choosing = _Chooser(old, bank, seed)
    chosen = [choosing.runs(mistake, each) for mistake in shared]
    if missing := [one.name for one, runs in zip(shared, chosen, strict=True) if not runs]:
        if not any(chosen):
            raise UserError("redraw.not_practised", flag="--bank", names="; ".join(missing))
        warn("redraw.not_practised", flag="--bank", names="; ".join(missing))
    questions: list[Question] = []
    places: list[list[int]] = [[] for _ in shared]
    for turn in range(each):
        for own, runs in zip(places, chosen, strict=True):
            for question in runs[turn] if turn < len(runs) else ():
                own.append(len(questions))
                questions.append(question)
    labels = question_labels(questions, old.lang)
    lines = [
        UserError(
            "redraw.practised", name=one_line(one.name), numbers=", ".join(labels[i] for i in own)
        )
        for one, own in zip(shared, places, strict=True)
        if own
    ]
    tell("redraw.follow_up_on", lines=Problems(lines))
    code = Job(bank, (), seed, old.lang).code(old.code, each, [one.id for one in shared])
    version = Version(version_label(0), tuple(questions))
    name = name_like(old, code, "-follow-up")
    return replace(old, seed=seed, name=name, code=code, exam=None, versions=[version])


class _Chooser:
    def __init__(self, old: Paper, bank: Bank, seed: int) -> None:
        self._versions, self._fresh = distinct_versions(old), Fresh(bank, seed, old.lang)
        self._asked = Seen(bank, self._versions).questions
        self._items: set[tuple[str, str]] = set()  # The worksheet's statements and terms.

    def runs(self, mistake: CommonMistake, count: int) -> list[Run]:
        """New questions on which it can be made. Only one is without numbers to change."""
        chosen: list[Run] = []
        without_numbers: list[Run] = []
        for run in self._offering(mistake):
            if not run[0].data:
                without_numbers.append(run)
            elif identity(run[0]) not in self._asked:
                chosen.append(self._taken(run))
                if sum(map(len, chosen)) >= count:  # Each part counts.
                    return chosen
        if without_numbers:
            chosen.append(self._taken(min(without_numbers, key=self._overlap)))
        return chosen

    def _offering(self, mistake: CommonMistake) -> Iterator[Run]:
        """In turn from each question on which it was made, so that they are not all alike."""
        offers = [self._fresh.like(missed, (mistake.id,)) for missed in self._where_made(mistake)]
        for run in chain.from_iterable(zip_longest(*offers, fillvalue=())):
            if any(one.mistake_names.get(mistake.id) == mistake.name for one in run):
                yield run

    def _where_made(self, mistake: CommonMistake) -> Iterator[Question]:
        """For each question on which it was made, a version of it that offers it."""
        for number in mistake.questions:
            variants = (version.as_planned()[number - 1] for version in self._versions)
            offering = (q for q in variants if q.mistake_names.get(mistake.id) == mistake.name)
            if found := next(offering, None):
                yield found

    def _overlap(self, run: Sequence[Question]) -> tuple[bool, int]:
        """Least for a question that is new, and that no other on the worksheet gives away."""
        shown = [(one.id, item) in self._items for one in run for item in items_asked(one)]
        return identity(run[0]) in self._asked, sum(shown)

    def _taken(self, run: Run) -> Run:
        self._asked.add(identity(run[0]))
        self._items.update((one.id, item) for one in run for item in items_asked(one))
        return run
