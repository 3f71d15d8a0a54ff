"""What there is to read about each skill, and the links from a question to it."""

from collections.abc import Iterator, Sequence
from itertools import islice
from urllib.parse import urlencode

from ...bank.calculation import Calculation
from ...bank.catalogue import spellings
from ...bank.schema import Text, pick
from ...bank.sources import Source, Story, TermSet, Theme
from ...document.parse import parse_line
from ...document.phrases import joined
from ...document.text import plain
from ...document.tree import Blocks, Formula, Items, Line, Paragraph
from ...lessons.loading import Lesson
from ...names import fold
from ...practice.site_contents import Contents, Skill
from ...practice.site_questions import ORDER, tested
from ...question.model import Question
from ...solver.feedback import mistake_name
from ...solver.paths import paths_of
from ...solver.symbols import definition, in_symbols
from ...wording import LANGUAGES, PLACEHOLDER, say
from ..interactive import Link

_MOST_TERMS = 3  # linked from one question

Note = tuple[str, Line, Blocks]  # The fact that it is about, its heading and its text.


def notes_of(skill: Skill, lang: str) -> Iterator[Note]:
    def line(text: Text) -> Line:
        return parse_line(pick(text, lang))

    for source in {type(one): one for one in skill.sources}.values():
        spec = source.file.spec
        if type(source) is Story:
            yield from _calculation_notes(source.calculation, lang)
        elif isinstance(source, Theme):
            for name, pair in spec.statements.items():
                yield name, line(pair.true), (Paragraph(line(pair.why)),)
        elif isinstance(source, TermSet):
            for name, term in spec.terms.items():
                yield name, line(term.name), (Paragraph(line(term.means)),)
            for name, order in spec.orders.items():
                steps = joined([line(spec.terms[term].name) for term in order.terms], " → ")
                yield ORDER + name, line(order.name), (Paragraph(steps),)


def _calculation_notes(calculation: Calculation, lang: str) -> Iterator[Note]:
    right = paths_of(calculation).right
    working: list[Paragraph | Formula] = []
    for name in right.shown:
        step = calculation.steps[name]
        # A sentence that looks up a question's numbers cannot stand by itself.
        texts = [pick(text, lang) for text in (step.say, step.label)]
        if text := next((one for one in texts if one and not PLACEHOLDER.search(one)), ""):
            working.append(Paragraph(parse_line(text)))
        if in_symbols(right, name):
            working.append(Formula((definition(right, name),)))
    if working:
        yield "", (say("site.formula", lang),), tuple(working)
    likely = [name for name, mistake in calculation.mistakes.items() if mistake.likely]
    if names := [(mistake_name(calculation, one, lang),) for one in likely or calculation.mistakes]:
        yield "mistakes", (say("site.mistakes", lang),), (Items(tuple(names)),)


def glossary(contents: Contents, lang: str) -> dict[str, list[list[str]]]:
    """For each set, its terms' ids and names. A term is also found by its other language's name."""
    languages = sorted(LANGUAGES, key=lambda one: one != lang)
    return {
        source.id: [
            [name, *dict.fromkeys(_plain(term.name, one) for one in languages)]
            for name, term in source.file.spec.terms.items()
        ]
        for source in _term_sets(contents)
    }


class Links:
    """Finds a question's lesson, terms and notes, by the facts that the bank's files `show`."""

    def __init__(self, contents: Contents, lessons: Sequence[Lesson], lang: str) -> None:
        self._lang, self._skills = lang, contents.skills
        self._lessons: dict[str, Link] = {}  # By calculation.
        for lesson in reversed(lessons):
            link = self._link("lesson", lesson.spec.title, "lesson", id=lesson.name)
            self._lessons |= dict.fromkeys(calculations_in(lesson), link)
        self._terms: dict[str, Link] = {}  # By the term's id as a fact.
        self._named: dict[str, dict[str, str]] = {}  # The same ids, by folded name and topic.
        for source in _term_sets(contents):
            for name, term in source.file.spec.terms.items():
                fact = f"{source.id}.{name}"
                self._terms[fact] = self._link(
                    "term", term.name, "notes", skill=source.id, fact=name
                )
                for spelt in spellings(term.name):
                    self._named.setdefault(fold(spelt), {}).setdefault(source.topic, fact)

    def of(self, source: Source, question: Question, run: Sequence[Question]) -> list[Link]:
        """At most a lesson, a few terms and one page of notes. Failing those, the glossary."""
        items, names = source.file.items, tested(source, question)
        asked = [one for one in names if one in items] or sorted(
            {*question.mistake_names} & {*items}
        )
        shown = [*(fact for name in asked for fact in items[name].shows), *source.file.spec.shows]
        if isinstance(source, Story):
            shown.insert(0, question.calculation or source.calculation.id)
            # A part that only compares or interprets is about the parts before it.
            earlier = run[: question.part.place] if question.part else ()
            shown += [part.calculation for part in reversed(earlier) if part.calculation]
            named = filter(None, (self._named.get(fold(one)) for one in spellings(question.title)))
            by_topic = next(named, {})
            terms = (
                [by_topic[source.topic]] if source.topic in by_topic else [*by_topic.values()][:1]
            )
        elif isinstance(source, TermSet):
            terms = [f"{source.id}.{name}" for name in names]
        else:
            terms = shown
        lessons = [self._lessons[fact] for fact in shown if fact in self._lessons]
        by_name = {self._terms[one].title: self._terms[one] for one in terms if one in self._terms}
        links = [*lessons[:1], *islice(by_name.values(), _MOST_TERMS)]
        own = [] if isinstance(source, Story) else [f"{source.id}.{name}" for name in names]
        if not (isinstance(source, TermSet) and by_name):
            links += islice(self._notes_on([*own, *shown]), 1)
        if self._terms and not links:
            links.append(self._link("term", say("site.link_glossary", self._lang), "terms"))
        return links

    def _notes_on(self, facts: Sequence[str]) -> Iterator[Link]:
        for id, _, fact in (one.partition(".") for one in facts):
            skill = self._skills.get(id)
            if skill and type(skill.sources[0]) in (Story, Theme, TermSet):
                yield self._link("notes", skill.title, "notes", skill=id, fact=fact)

    def _link(self, sort: str, title: Text, screen: str, **values: str) -> Link:
        query = urlencode({name: value for name, value in values.items() if value})
        href = f"#{screen}?{query}".removesuffix("?")
        return Link(say(f"site.link_{sort}", self._lang), _plain(title, self._lang), href)


def calculations_in(lesson: Lesson) -> list[str]:
    return [lesson.calculation(run).id for run in lesson.spec.all_runs]


def _term_sets(contents: Contents) -> list[TermSet]:
    sources = (source for skill in contents.skills.values() for source in skill.sources)
    return [source for source in sources if isinstance(source, TermSet)]


def _plain(text: Text, lang: str) -> str:
    return plain(parse_line(pick(text, lang)))
