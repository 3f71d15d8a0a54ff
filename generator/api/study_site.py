"""`site`."""

from collections.abc import Iterable
from pathlib import Path
from urllib.parse import urlsplit

from ..bank.catalogue import Bank
from ..bank.schema import pick
from ..errors import UserError
from ..lessons.loading import Lesson, lesson_paths, open_lesson
from ..notices import tell, warn
from ..paper.versions import Progress, check_title, one_line
from ..practice.site_contents import Contents, site_contents
from ..wording import say
from ..writers.files import File
from ..writers.site.build import SitePlan, build_site
from ..writers.site.folder import PAGE, refuse_others, save_site
from ..writers.site.notes import calculations_in
from .arguments import FilePath, Folders, language, open_bank, several
from .listing import topic_title

_LONGEST_URL = 500  # characters; a QR code of more is hard to scan


def site(
    *what: str | Iterable[str],
    folder: FilePath = "output/site",
    title: str | None = None,
    url: str | None = None,
    lang: str = "en",
    bank: Folders = (),
    force: bool = False,
    progress: Progress | None = None,
) -> list[tuple[str, Path]]:
    """Write a study site on those exams, subjects, topics or files, or else on the whole bank.

    `url` is where it will be published, and adds a page with that address as a QR code.
    It gives the role and the path of the site's first page, and of that one.
    """
    if not force:  # Saving checks this too, but only after a long build.
        refuse_others(Path(folder), [PAGE])
    names = several(name for some in what for name in several(some))
    files = site_files(names, title=title, url=url, lang=lang, bank=bank, progress=progress)
    return save_site(files, Path(folder), force)


def site_files(
    what: list[str],
    *,
    title: str | None,
    url: str | None,
    lang: str,
    bank: Folders,
    progress: Progress | None = None,
) -> list[File]:
    check_title(title or "")
    opened, lang, url = open_bank(bank), language(lang), _checked_url(url) if url else ""
    contents = site_contents(opened, what)
    present = {skill.topic for skill in contents.skills.values()}
    in_order = dict.fromkeys([*filter(present.__contains__, opened.topics), *sorted(present)])
    topics = {topic: topic_title(opened, topic, lang) for topic in in_order}
    title = one_line(title or "") or _usual_title(contents, topics, lang)
    built = build_site(
        SitePlan(contents, _lessons(opened, contents), topics, title, lang, url, progress)
    )
    size = sum(len(chunk) for file in built.files for chunk in file.chunks)
    tell(
        "site.made", questions=f"{built.questions:,}", mocks=built.mocks, lessons=built.lessons,
        files=len(built.files), size=f"{size / 10**6:.1f}",
    )  # fmt: skip
    return built.files


def _checked_url(url: str) -> str:
    url = url.strip()
    whole = url if "://" in url else f"https://{url}"
    try:
        parts = urlsplit(whole)
        is_web = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        is_web = False
    is_whole = is_web and (whole == url or "." in (parts.hostname or "").strip("."))
    if not is_whole or len(whole.encode()) > _LONGEST_URL or one_line(url).split() != [url]:
        raise UserError("site.bad_url", url=one_line(url)[:100])
    if parts.scheme == "http":
        warn("site.plain_http")
    # Without its last slash, a folder's address is outside what the site keeps for offline use.
    if "." not in (last := parts.path.rpartition("/")[2]) and last:
        return parts._replace(path=f"{parts.path}/").geturl()
    return whole


def _usual_title(contents: Contents, topics: dict[str, str], lang: str) -> str:
    if len(contents.named_exams) == 1:
        spec = contents.exams[contents.named_exams[0]].spec
        if title := one_line(pick(spec.short_title or spec.title, lang)):
            return title
    return next(iter(topics.values())) if len(topics) == 1 else say("site.untitled", lang)


def _lessons(bank: Bank, contents: Contents) -> list[Lesson]:
    """Those on any of the site's calculations, but none from the default folder."""
    lessons = [
        open_lesson(bank, name)
        for name, path in lesson_paths(bank).items()
        if not (bank.default and path.is_relative_to(bank.default.path))
    ]
    on_site = [one for one in lessons if contents.skills.keys() & calculations_in(one)]
    return sorted(on_site, key=lambda lesson: lesson.spec.order)
