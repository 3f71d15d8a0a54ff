"""Puts the study site together: its catalogue, its questions, its lessons and its page."""

import gc
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from hashlib import sha256
from string import punctuation
from typing import Any, NamedTuple
from urllib.parse import quote

from msgspec import json

from ...bank.schema import KINDS, pick
from ...errors import UserError
from ...lessons.loading import Lesson
from ...notices import warn
from ...paper.blueprint import Blueprint
from ...paper.versions import Progress, one_line
from ...parallel import in_processes
from ...practice.site_contents import Contents, Skill, subject_skills
from ...wording import data_folder, say, template, templates
from .. import interactive
from ..files import File
from ..html.paper import asset
from ..layouts import render
from ..lesson import lesson_file
from .folder import PAGE, QR_PAGE, SIGNATURE, hashed_name
from .icons import SIZES, icon
from .notes import Links, glossary
from .packing import PackedSkill, Packer, pack

# With the page, the script, the styles and the font, one of these has to fit in 300 KB.
_PACK_BYTES = 50_000
_SKILLS_IN_A_JOB = 8


class SitePlan(NamedTuple):
    contents: Contents
    lessons: Sequence[Lesson]
    topics: dict[str, str]  # Their titles.
    title: str
    lang: str
    url: str = ""
    progress: Progress | None = None


class Site(NamedTuple):
    files: list[File]
    questions: int
    mocks: int
    lessons: int


class _Files(dict[str, bytes]):
    def add(self, stem: str, extension: str, content: bytes) -> str:
        self[path := hashed_name(stem, extension, content)] = content
        return path

    def add_data(self, stem: str, value: object) -> str:
        return self.add(stem, "js", b"deliver(%s);\n" % json.encode(value))


@contextmanager
def _collecting_seldom() -> Iterator[None]:
    """At Python's usual rate, looking for cycles takes a sixth of a build, and finds few."""
    usual = gc.get_threshold()
    gc.set_threshold(150_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


@_collecting_seldom()
def build_site(plan: SitePlan) -> Site:
    contents, lang, files = plan.contents, plan.lang, _Files()
    packed, mocks = _drawn(plan)
    skills = [skill for skill in contents.skills.values() if packed[skill.id].size]
    if undrawn := [id for id, one in packed.items() if not one.size]:
        warn("site.undrawn", names=", ".join(undrawn))
    if not skills:
        raise UserError("site.nothing")
    packs = {
        files.add_data("questions", {one.id: packed[one.id].content for one in some}): some
        for some in _packs(skills, packed)
    }
    pack_of = {skill.id: place for place, some in enumerate(packs.values()) for skill in some}
    topics = [topic for topic in plan.topics if any(one.topic == topic for one in skills)]
    terms = glossary(contents, lang)
    catalogue = {
        "title": plan.title,
        "words": _words(lang),
        "kinds": KINDS,
        "topics": [{"id": topic, "title": plan.topics[topic]} for topic in topics],
        "packs": list(packs),
        "skills": [
            [
                skill.id, one_line(pick(skill.title, lang)), topics.index(skill.topic),
                pack_of[skill.id], sum(1 << KINDS.index(kind) for kind in packed[skill.id].kinds),
            ]
            for skill in skills
        ],
        "exams": [
            _exam(name, contents.exams[name], skills, lang)
            | {"count": some[0][0], "mocks": [files.add_data("mock", one) for _, one in some]}
            for name, some in mocks.items()
            if some
        ],
        "suggestsExam": contents.leads_with_exam,
        "glossary": files.add_data("glossary", pack(terms)) if terms else None,
    }  # fmt: skip
    pages = _pages(plan, catalogue, files)
    return Site(
        [*(File("", path, [content]) for path, content in files.items()), *pages],
        sum(one.size for one in packed.values()),
        sum(map(len, mocks.values())),
        len(plan.lessons),
    )


def _drawn(plan: SitePlan) -> tuple[dict[str, PackedSkill], dict[str, list[tuple[int, str]]]]:
    """Each skill's questions and each exam's mocks. This is nearly all of the work."""
    contents = plan.contents
    packer = Packer(contents, Links(contents, plan.lessons, plan.lang), plan.lang)
    skills = list(contents.skills.values())
    batches = [skills[i : i + _SKILLS_IN_A_JOB] for i in range(0, len(skills), _SKILLS_IN_A_JOB)]

    def pack_all(batch: Iterable[Skill]) -> dict[str, PackedSkill]:
        return {skill.id: packer.skill(skill) for skill in batch}

    jobs: list[Callable[[], Any]] = [partial(packer.mocks, one) for one in contents.exams.values()]
    jobs += [partial(pack_all, batch) for batch in batches]
    results = []
    for result in in_processes(lambda place: jobs[place](), range(len(jobs))):
        results.append(result)
        if plan.progress:
            plan.progress(len(results), len(jobs))
    packed = {id: one for some in results[len(contents.exams) :] for id, one in some.items()}
    return packed, dict(zip(contents.exams, results, strict=False))


def _packs(skills: Sequence[Skill], packed: dict[str, PackedSkill]) -> Iterator[list[Skill]]:
    """Skills of one topic share a file, since free hosts limit the number of files."""
    some: list[Skill] = []
    for skill in sorted(skills, key=lambda one: one.topic):
        size = sum(len(packed[one.id].content) for one in (*some, skill))
        if some and (size > _PACK_BYTES or skill.topic != some[0].topic):
            yield some
            some = []
        some.append(skill)
    yield some


def _exam(name: str, blueprint: Blueprint, skills: Sequence[Skill], lang: str) -> dict[str, Any]:
    spec = blueprint.spec
    title = one_line(pick(spec.short_title or spec.title, lang)) or say("exam.untitled", lang)
    subjects = []
    for id, subject in spec.subjects.items():
        asked = subject_skills(blueprint, id)
        subjects.append({
            "id": id,
            "title": one_line(pick(subject.title, lang)) or title,
            "minimum": subject.minimum,
            "skills": [place for place, skill in enumerate(skills) if skill.id in asked],
        })  # fmt: skip
    return {
        "id": name, "title": title, "minutes": spec.minutes, "passMark": spec.pass_mark,
        "subjects": subjects,
    }  # fmt: skip


def _words(lang: str) -> dict[str, str]:
    kinds = ["web.kind", *(f"web.kind_{kind}" for kind in KINDS)]
    own = templates("study", lang) | {key: template(key, lang) for key in kinds}
    return interactive.words(lang) | own


def _pages(plan: SitePlan, catalogue: dict[str, Any], files: _Files) -> list[File]:
    """Adds what the pages load to `files`, and gives those whose names never change."""
    lang, before = plan.lang, set(files)
    font = files.add("math", "woff2", (data_folder("templates") / "html/math.woff2").read_bytes())
    base = f'@font-face{{font-family:"Page Math";src:url(../{font})}}\n{asset("html/base.css")}'
    icons = {size: files.add(f"icon-{size}", "png", icon(size)) for size in SIZES}
    head = {"icons": icons, "signature": SIGNATURE}
    sheet = files.add("site", "css", (base + interactive.style() + asset("site/site.css")).encode())
    script = files.add("site", "js", interactive.script().encode())
    lesson_style = map(asset, ("lessons/lesson.css", "practice/dark.css", "site/lesson.css"))
    lesson_script = map(asset, ("html/patch.js", "lessons/lesson.js", "site/lesson-back.js"))
    frame = head | {
        "on_site": True,
        "sheet": files.add("lesson", "css", "".join([base, *lesson_style]).encode()),
        "script": files.add("lesson", "js", "".join(lesson_script).encode()),
    }
    catalogue["shell"] = [path for path in files if path not in before]
    catalogue["lessons"] = [
        {
            "id": lesson.name,
            "title": pick(lesson.spec.title, lang),
            "about": pick(lesson.spec.about, lang),
            "file": files.add(
                "lesson", "html", b"".join(lesson_file(lesson, lang, frame=frame).chunks)
            ),
        }
        for lesson in plan.lessons
    ]
    catalogue["megabytes"] = -(-sum(map(len, files.values())) // 10**6)
    build = sha256(json.encode(catalogue)).hexdigest()[:16]
    data = {"title": plan.title, "build": build, "packed": pack(catalogue)}
    data["oldBrowser"] = say("site.old_browser", lang)
    page = render(
        "site/index.html", lang=lang, data=data, as_json=interactive.as_json, sheet=sheet,
        script=script, **head,
    )  # fmt: skip
    fixed = [
        File("", "worker.js", [asset("site/worker.js").encode()]),
        File("", "manifest.json", [json.encode(_manifest(plan, icons))]),
        File("site", PAGE, list(page)),
    ]
    return [*fixed, _qr_page(plan)] if plan.url else fixed


def _manifest(plan: SitePlan, icons: dict[int, str]) -> dict[str, Any]:
    """It has no `id`, so the address tells two sites apart."""
    return {
        "name": plan.title,
        "short_name": plan.title,
        "description": say("site.description", plan.lang),
        "generator": SIGNATURE,
        "lang": plan.lang,
        "start_url": PAGE,
        "scope": "./",
        "display": "standalone",
        "background_color": "#f2f5f8",
        "theme_color": "#f2f5f8",
        "icons": [
            {"src": icons[size], "sizes": f"{size}x{size}", "type": "image/png", "purpose": use}
            for size in (192, 512)
            for use in ("any", "maskable")
        ],
    }


def _qr_page(plan: SitePlan) -> File:
    import zxingcpp

    in_ascii = quote(plan.url, safe=punctuation)  # A camera would have to guess the encoding.
    svg = zxingcpp.create_barcode(in_ascii, zxingcpp.BarcodeFormat.QRCode, ec_level="M").to_svg()
    code = f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"
    page = render(
        "site/qr.html", lang=plan.lang, title=plan.title, url=plan.url, code=code,
        signature=SIGNATURE,
    )  # fmt: skip
    return File("site-qr", QR_PAGE, list(page))
