"""Saves a draft as a blueprint, which asks the same things in the same order with new numbers."""

from pathlib import Path
from tempfile import TemporaryDirectory

from ..bank.catalogue import Bank
from ..bank.starters import check_name
from ..errors import UserError
from ..importing.toml import Table, comment, table
from ..notices import warn
from ..option_marks import USUAL_OPTIONS
from ..paper.blueprint import blueprint_name, blueprint_paths, read_blueprint
from ..paper.draft import Draft, Item, with_settings
from ..paper.draft_paper import subject_and_title
from ..paper.exam_plan import plan_exam
from ..private import make_private_folder
from ..wording import say
from ..writers.files import ExistsError, File, save

__all__ = ["ExistsError", "save_blueprint"]


def save_blueprint(bank: Bank, draft: Draft, name: str, folder: Path, force: bool = False) -> Path:
    """In the `exams` folder of the bank folder `folder`. Only `force` replaces one there."""
    name = blueprint_name("-".join(name.removesuffix(".toml").split()))
    check_name(name)
    path = blueprint_paths(bank).get(name, folder / "exams" / f"{name}.toml")
    if path.parent != folder / "exams":
        raise UserError("editor.name_taken", name=name)
    if path.exists() and not force:
        raise ExistsError("editor.blueprint_exists", name=name)
    if not draft.settings.is_exam:  # Without a title of its own, it would be headed "Exam".
        draft = with_settings(draft, title=subject_and_title(bank, draft)[1])
    text = _blueprint_text(draft, name)
    _check_same_questions(bank, draft, text)
    make_private_folder(path.parent)
    save([File("blueprint", path.name, [text.encode()])], path.parent, force)
    if any(draft.drawn[item.drawn].recipe.data is not None for item in draft.items):
        warn("editor.blueprint_without_data")
    return path


def _blueprint_text(draft: Draft, name: str) -> str:
    settings = draft.settings
    top: Table = {
        "title": settings.title,
        "course": settings.course,
        "teacher": settings.teacher,
        "date": settings.date,
        "note": settings.note,
        "minutes": settings.minutes,
        "pass_mark": _number(settings.pass_mark),
        "penalty": None if settings.penalty == "0" else settings.penalty,
        "tables": settings.tables or None,
        "worksheet": not settings.is_exam or None,
        "shuffle": "versions" if settings.shuffle else False,
    }
    parts = [comment(say("editor.blueprint_comment", settings.lang, name=name)) + table("", top)]
    numbers = {item.key: number for number, item in enumerate(draft.items, 1)}
    for number, section in enumerate(filter(lambda one: one.items, draft.sections), 1):
        usual, *others = {item.points for item in section.items}
        subject: Table = {
            "title": section.title,
            "points": None if others else _number(usual),
            "minimum": _number(section.minimum or None),
            "questions": {
                f"q{numbers[item.key]}": _group(draft, item, bool(others)) for item in section.items
            },
        }
        parts.append(table(f"subjects.part{number}", subject))
    return "\n".join(parts)


def _group(draft: Draft, item: Item, with_points: bool) -> Table:
    recipe = draft.drawn[item.drawn].recipe
    return {
        "what": recipe.id,
        "count": 1,
        "kinds": recipe.kind,
        "difficulty": recipe.level,
        "options": recipe.options != USUAL_OPTIONS and recipe.options,
        "points": with_points and _number(item.points),
        "asks": recipe.asks,
        "mistakes": list(recipe.mistakes),
    }


def _number(value: float | None) -> float | None:
    return int(value) if value is not None and value == int(value) else value


def _check_same_questions(bank: Bank, draft: Draft, text: str) -> None:
    """Refuses a blueprint that `exam` would refuse, or would read as another paper."""
    if not draft.items:
        raise UserError("editor.empty")
    recipes = [draft.drawn[item.drawn].recipe for item in draft.items]
    for number, recipe in enumerate(recipes, 1):
        try:
            bank.source(recipe.id)
        except UserError:
            raise UserError("editor.blueprint_missing", number=number) from None
    with TemporaryDirectory() as scratch:
        (path := Path(scratch, "blueprint.toml")).write_text(text, encoding="utf-8")
        blueprint = read_blueprint(bank, path)._replace(path=None)
    slots = [slot for some in plan_exam(bank, blueprint, 0) for slot in some]
    for number, (slot, recipe) in enumerate(zip(slots, recipes, strict=True), 1):
        if (slot.source.id, slot.kind) != (recipe.id, recipe.kind):
            raise UserError("editor.blueprint_missing", number=number)
