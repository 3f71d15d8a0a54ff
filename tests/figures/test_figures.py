"""Figures are parsed back, and their geometry is measured from the SVG itself."""

import re
import subprocess
import sys
from importlib.resources import files
from io import BytesIO
from itertools import combinations, groupby, pairwise
from math import atan2, dist, tau
from pathlib import Path
from xml.etree import ElementTree

import pytest
import typst
from examsmith.document.tree import Figure
from examsmith.errors import UserError
from examsmith.figures import KINDS, svg, validate
from examsmith.figures.marks import ACCENT, INK, PALE, RULE, WHITE
from examsmith.figures.text import number, width
from examsmith.writers.pdf.batches import opening
from examsmith.writers.pdf.blocks import Typst
from examsmith.writers.pdf.engine import page_pictures, quoted
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image, ImageChops
from PIL.ImageFilter import BoxBlur

EXAMPLES = {
    "errors": {"actual": [12, 25, 35], "predicted": [10, 28, 33], "values": True},
    "squares": {"errors": [2, -3, 2]},
    "lengths": {"errors": [2, -3, 2]},
    "roc": {"fpr": [0, 0, 1 / 3, 2 / 3, 1], "tpr": [0, 0.5, 0.75, 1, 1], "shaded": True},
    "curves": {"x": [1, 2, 3, 4, 5], "training": [9, 6, 4, 2, 1], "validation": [10, 7, 6, 7, 9]},
    "clusters": {
        "points": [[1, 1], [2, 3], [3, 1], [7, 5], [8, 7], [9, 5]],
        "labels": [1, 1, 1, 2, 2, 2],
        "names": list("ABCDEF"),
        "centres": [[2, 5 / 3], [8, 17 / 3]],
        "highlight": 2,
    },
    "dendrogram": {
        "names": list("ABCDE"),
        "merges": [[1, 3, 2], [4, 5, 3], [6, 2, 5], [8, 7, 9]],
        "cut": 4,
    },
    "box": {
        "low": 12,
        "q1": 18,
        "median": 22,
        "q3": 26,
        "high": 34,
        "outliers": [44],
        "fences": [6, 38],
    },
    "network": {"layers": [3, 1], "inputs": [1, -2, 3], "weights": [0.5, -1, 2], "bias": -0.5},
    "scatter": {"x": [1, 2, 3, 4, 5], "y": [3, 4, 8, 8, 12], "slope": 2.2, "intercept": 0.4},
    "bars": {"names": ["A", "B", "C"], "values": [4, -2, 7], "second": [5, 1, 6.5]},
    "matrix": {"tp": 40, "fn": 10, "fp": 5, "tn": 45, "highlight": ["tp", "fp"]},
    "threshold": {"scores": [0.9, 0.6, 0.4, 0.2], "labels": [1, 0, 1, 0], "threshold": 0.5},
    "lines": {"y": [4, 2.5, -1, 0.5], "levels": [1]},
    "tails": {"distribution": "t", "df": 9, "below": -2.262, "above": 2.262, "mark": 1.4},
}
# These refuse more data than they have room for.
SMALL = {
    "histogram": {"start": 10, "width": 5, "counts": [2, 8, 5, 1]},
    "columns": {"names": list("ABC"), "series": [[5, 3, 1], [4, 1, 1]], "running_total": True},
    "boxes": {
        "names": list("AB"),
        "boxes": [[10, 20, 25, 40, 50], [5, 15, 30, 35, 45]],
        "outliers": [[2, 70]],
    },
    "violins": {"names": list("AB"), "y": [0, 5, 10], "densities": [[0, 4, 0], [1, 2, 1]]},
    "stems": {"values": [47, 12, 41, 15, 47, 20]},
    "pie": {"names": list("ABC"), "values": [2, 1, 1]},
    "treemap": {"names": list("AB"), "values": [[6, 3, 1], [4, 2]]},
    "mosaic": {"rows": ["Yes", "No"], "columns": list("AB"), "counts": [[10, 30], [20, 5]]},
    "heatmap": {"rows": list("AB"), "columns": list("XY"), "values": [[3, -1], [9, 5]]},
    "star": {"names": list("WXYZ"), "cases": [[8, 4, 2, 6]], "case_names": ["A"]},
    "parallel": {"names": list("XY"), "cases": [[0, 30], [1, 10], [4, 20]]},
    "faces": {"names": list("AB"), "cases": [[1, 2, 3, 4, 5], [5, 4, 3, 2, 1]]},
    "scatter_matrix": {"names": list("XY"), "cases": [[0, 30], [1, 10], [4, 20]]},
    "map": {"values": [1, 2, 3, 4, 5, 6, 12]},
}
EXAMPLES |= SMALL
ALLOWED_TAGS = {"svg", "g", "rect", "path", "circle", "text"}


def drawn(kind, **data):
    root = ElementTree.fromstring(svg(Figure(kind, data, "A figure")))
    for element in root.iter():
        element.tag = element.tag.removeprefix("{http://www.w3.org/2000/svg}")
    return root


def example(kind, **changes):
    return drawn(kind, **EXAMPLES[kind] | changes)


def texts(root):
    return [element.text or "" for element in root.iter("text")]


def strokes(path):
    """The corners of each separate stroke of a path. An arc gives only its end."""
    found, x, y = [], 0.0, 0.0
    for command, arguments in re.findall(r"([A-Za-z])([^A-Za-z]*)", path.get("d")):
        numbers = [float(n) for n in re.findall(r"-?\d*\.?\d+", arguments)]
        size = {"h": 1, "v": 1, "m": 2, "l": 2, "a": 7, "z": 1}[command.lower()]
        if command == "M":
            found.append([])
        for k in range(0, len(numbers), size):
            step = numbers[k : k + size]
            from_x, from_y = (x, y) if command.islower() else (0, 0)
            x = x if command in "Vv" else from_x + step[-2:][0]
            y = y if command in "Hh" else from_y + step[-1]
            found[-1].append((x, y))
    return found


def painted(root, **paint):
    """The strokes of all paths with these attributes."""
    wanted = {key.replace("_", "-"): value for key, value in paint.items()}
    paths = [path for path in root.iter("path") if wanted.items() <= path.attrib.items()]
    return [stroke for path in paths for stroke in strokes(path)]


def size(stroke):
    return tuple(max(axis) - min(axis) for axis in zip(*stroke, strict=True))


def reader(root, axis):
    """Reads a pixel off an axis as a student would: from the numbers printed along it."""
    marks = {}
    for text in root.findall("text"):
        if re.fullmatch(r"−?[\d.]+", text.text or "") and "fill" not in text.attrib:
            across = text.get("y" if axis == "x" else "x")
            at = float(text.get(axis)) - (4 if axis == "y" else 0)
            marks.setdefault(across, []).append((at, float(text.text.replace("−", "-"))))
    (start, low), *_, (end, high) = max(marks.values(), key=len)
    return lambda at: low + (at - start) / (end - start) * (high - low)


def text_areas(root):
    turned = {text for group in root.iter("g") for text in group}
    for text in root.iter("text"):
        font = float(text.get("font-size", 12))
        x, y = float(text.get("x")), float(text.get("y")) - font // 3
        long = width(text.text or "") * font / 12
        before = {"start": 0, "middle": 0.5, "end": 1}[text.get("text-anchor", "middle")] * long
        if long and text in turned:
            yield x - 5, y + before - long, x + 5, y + before
        elif long:
            yield x - before, y - 5, x - before + long, y + 5


def assert_sound(root):
    _, _, right, bottom = map(float, root.get("viewBox").split())
    assert {element.tag for element in root.iter()} <= ALLOWED_TAGS
    assert not any({"id", "class", "style"} & set(element.attrib) for element in root.iter())
    areas = list(text_areas(root))
    points = [point for stroke in painted(root) for point in stroke]
    points += [corner for area in areas for corner in (area[:2], area[2:])]
    for circle in root.iter("circle"):
        x, y, r = (float(circle.get(key)) for key in ("cx", "cy", "r"))
        points += [(x - r, y - r), (x + r, y + r)]
    assert [(x, y) for x, y in points if not (0 <= x <= right and 0 <= y <= bottom)] == []
    for a, b in combinations(areas, 2):
        assert min(a[2], b[2]) - max(a[0], b[0]) < 1 or min(a[3], b[3]) <= max(a[1], b[1])


NUMBERS = st.one_of(
    st.integers(-20, 20),
    st.floats(-100, 100),
    st.floats(-1e300, 1e300),
    st.integers(0, 9).map(lambda k: 10**9 + k),
)
NAMES = st.one_of(st.text(max_size=30), st.sampled_from(["W" * 40, "모형" * 20]), NUMBERS)


@st.composite
def any_data(draw, kind):
    count = draw(st.integers(2 if kind == "dendrogram" else 1, 14))
    words, flag = NAMES.map(str), st.booleans()

    def many(items=NUMBERS):
        return st.lists(items, min_size=count, max_size=count)

    def keys(required, **optional):
        optional["lang"] = st.sampled_from(["en", "ko"])
        return draw(st.fixed_dictionaries(required, optional=optional))

    def names(least, most):
        return draw(st.lists(NAMES, min_size=least, max_size=most))

    def each(items, of):
        return st.lists(items, min_size=len(of), max_size=len(of))

    def table(items, across, most):
        return st.lists(each(items, across), min_size=1, max_size=most)

    axes = {"x_name": words, "y_name": words}
    sizes, pair = NUMBERS.map(abs), st.tuples(NUMBERS, NUMBERS)
    positive = sizes.filter(bool)
    match kind:
        case "errors":
            return keys({"actual": many(), "predicted": many()}, values=flag, actual_name=words)
        case "squares" | "lengths":
            return keys({"errors": many()}, up_to=sizes)
        case "roc":
            rates = many(st.floats(0, 1)) | many(st.integers(0, count).map(lambda k: k / count))
            return keys({"fpr": rates, "tpr": rates}, shaded=flag, **axes)
        case "curves":
            required = {"x": many(), "training": many(), "validation": many()}
            return keys(required, even=flag, training_name=words, **axes)
        case "clusters":
            extras = {"labels": many(NAMES), "names": many(NAMES), "centres": st.lists(pair)}
            return keys({"points": many(pair)}, highlight=st.integers(1, count), **extras, **axes)
        case "dendrogram":
            free, merges = list(range(1, count + 1)), []
            for cluster in range(count + 1, 2 * count):
                left, right, *free = draw(st.permutations(free))
                free.append(cluster)
                merges.append([left, right, draw(sizes)])
            return keys({"names": many(NAMES)}, cut=sizes, y_name=words) | {"merges": merges}
        case "box":
            five = sorted(draw(st.tuples(*[NUMBERS] * 5)))
            box = dict(zip(("low", "q1", "median", "q3", "high"), five, strict=True))
            return box | keys({}, outliers=many(), fences=pair, values=flag, x_name=words)
        case "network":
            if draw(flag):
                neuron = keys({}, inputs=many(NAMES), weights=many(NAMES), bias=NAMES)
                return neuron | {"layers": [count, 1]}
            rest = draw(st.lists(st.integers(1, 10**6), min_size=1, max_size=8))
            return keys({}, inputs=many(NAMES)) | {"layers": [count, *rest]}
        case "scatter":
            line = keys({"slope": NUMBERS, "intercept": NUMBERS})
            return keys({"x": many(), "y": many()}, sizes=many(positive), **axes) | line
        case "bars":
            required = {"names": many(NAMES), "values": many()}
            return keys(required, second=many(), numbers=flag, x_name=words, second_name=words)
        case "matrix":
            return keys(dict.fromkeys(("tp", "fn", "fp", "tn"), sizes), positive=words)
        case "threshold":
            required = {"scores": many(), "labels": many(st.integers(0, 1)), "threshold": NUMBERS}
            return keys(required, positive=words, negative=words)
        case "lines":
            styles = st.sampled_from(["marked", "plain", "steps", "area", "spikes"])
            return keys({"y": many(), "style": styles}, x=many(), levels=pair, cover=pair, **axes)
        case "histogram":
            return keys({"start": NUMBERS, "width": positive, "counts": many(sizes)}, **axes)
        case "columns":
            across = names(1, 8)
            series = draw(table(sizes, across, 4))
            extras = keys({}, series_names=each(NAMES, series), running_total=flag, y_name=words)
            return {"names": across, "series": series} | extras
        case "boxes":
            across, five = names(1, 6), st.tuples(*[NUMBERS] * 5).map(sorted)
            outliers = st.lists(st.tuples(st.integers(1, len(across)), NUMBERS), max_size=40)
            return {"names": across} | keys({"boxes": each(five, across)}, outliers=outliers)
        case "violins":
            across = names(1, 6)
            return {"names": across} | keys({"y": many(), "densities": each(many(sizes), across)})
        case "stems":
            crowded = st.lists(st.integers(50, 59), min_size=30, max_size=30)
            return keys({"values": many(st.integers(0, 99)) | crowded})
        case "pie":
            across = names(2, 6)
            return {"names": across} | keys({"values": each(positive, across)}, hole=flag)
        case "treemap":
            across, members = names(1, 6), st.lists(positive, min_size=1, max_size=8)
            return {"names": across} | keys({"values": each(members, across)})
        case "mosaic" | "heatmap":
            is_mosaic = kind == "mosaic"
            rows, columns = names(1, 4 if is_mosaic else 12), names(1, 6 if is_mosaic else 12)
            cells = each(each(positive if is_mosaic else NUMBERS, columns), rows)
            values = keys({"counts" if is_mosaic else "values": cells})
            return {"rows": rows, "columns": columns} | values
        case "star":
            across = names(3, 8)
            cases = draw(table(sizes, across, 2))
            return {"names": across, "cases": cases} | keys({}, case_names=each(NAMES, cases))
        case "parallel" | "scatter_matrix":
            across = names(2, 8 if kind == "parallel" else 4)
            return {"names": across} | keys({"cases": table(NUMBERS, across, 10)})
        case "faces":
            across = names(1, 9)
            return {"names": across} | keys({"cases": each(st.tuples(*[NUMBERS] * 5), across)})
        case "tails":
            value, df = st.floats(-1e15, 1e15) | st.floats(-5, 30), st.floats(0.1, 1e6)
            family = st.sampled_from(["normal", "t", "chi2", "f"])
            cuts = {"below": value, "above": value, "between": st.tuples(value, value)}
            shape = {"mean": value, "sd": st.floats(1e-15, 1e15), "df": df, "df2": df}
            return keys({"distribution": family}, mark=value, **cuts, **shape)
        case "map":
            styles = st.sampled_from(["shades", "areas", "bubbles", "dots"])
            return keys({"values": each(positive, range(7)), "style": styles})
    raise AssertionError(f"No data for {kind}")


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=30, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(data=st.data())
def test_marks_stay_inside_and_labels_stay_apart(kind, data):
    assert_sound(drawn(kind, **data.draw(any_data(kind))))


@pytest.mark.parametrize("lang", ["en", "ko"])
@pytest.mark.parametrize("kind", KINDS)
def test_typst_has_a_glyph_for_everything(kind, lang, tmp_path):
    root = example(kind, lang=lang)
    assert_sound(root)
    assert root.get("role") == "img"
    assert not any("-" in words for words in texts(root))
    typst.compile(
        b'#set document(date: datetime.today())\n#image(bytes(sys.inputs.svg), format: "svg")',
        root=tmp_path,
        sys_inputs={"svg": svg(Figure(kind, EXAMPLES[kind] | {"lang": lang}, ""))},
        font_paths=[str(files("pylopdf_fonts_ko"))],
        ignore_system_fonts=True,
        pdf_standards=["a-2b"],
    )


def test_a_gap_runs_from_the_actual_to_the_predicted_value():
    root = example("errors")
    read = reader(root, "x")
    ends = [read(x) for gap in painted(root, stroke_width="3") for x, _ in gap]
    assert ends == pytest.approx([12, 10, 25, 28, 35, 33], abs=0.1)
    assert [words for words in texts(root) if words[0] in "+−"] == ["+2", "−3", "+2"]
    assert "+2" not in texts(example("errors", values=False))


def test_a_gap_is_labelled_without_float_noise():
    assert "+0.2" in texts(drawn("errors", actual=[100000.3], predicted=[100000.1], values=True))


@pytest.mark.parametrize("errors", [[2, -3, 1], [0.5, 2.5], [400, -900], [1e-9, 3e-9]])
def test_a_squares_area_is_proportional_to_the_squared_error(errors):
    sides = [size(square) for square in painted(drawn("squares", errors=errors), fill=PALE)]
    assert all(wide == pytest.approx(tall) for wide, tall in sides)
    ratios = [wide * tall / error**2 for (wide, tall), error in zip(sides, errors, strict=True)]
    assert ratios == pytest.approx([ratios[0]] * len(errors), rel=0.01)


def test_a_square_is_cut_into_unit_squares():
    root = drawn("squares", errors=[-3])
    [square], (upright, _) = painted(root, fill=PALE), painted(root, stroke_width="0.5")
    cuts = sorted({(x - square[0][0]) / size(square)[0] for x, _ in upright})
    assert cuts == pytest.approx([0, 1 / 3, 2 / 3])
    assert texts(root) == ["(−3)² = 9"]


@pytest.mark.parametrize(("kind", "fill"), [("squares", PALE), ("lengths", ACCENT)])
def test_up_to_holds_the_scale_while_another_error_grows(kind, fill):
    small, large = (painted(drawn(kind, errors=[2, e], up_to=20), fill=fill) for e in (1, 19))
    assert size(small[0]) == pytest.approx(size(large[0]))


def test_bars_run_from_zero_to_their_values():
    root = example("bars", second=None, numbers=False)
    read = reader(root, "x")
    ends = [read(x) for bar in painted(root, fill=ACCENT) for x, _ in bar[:2]]
    assert ends == pytest.approx([0, 4, 0, -2, 0, 7], abs=0.05)


def test_roc_points_lie_on_labelled_gridlines():
    root = example("roc")
    [curve] = painted(root, stroke=ACCENT)
    at = {text.text: (float(text.get("x")), float(text.get("y")) - 4) for text in root.iter("text")}
    assert curve[2] == pytest.approx((at["1/3"][0], at["0.75"][1]), abs=0.6)


def test_clusters_have_one_scale_for_both_axes():
    root = drawn("clusters", points=[[0, 0], [8, 2]])
    (x1, y1), (x2, y2) = (dot[0] for dot in painted(root, fill=INK))
    assert (x2 - x1) / 8 == pytest.approx((y1 - y2) / 2, abs=0.1)


def test_points_that_coincide_share_a_label():
    assert "A, B" in texts(drawn("clusters", points=[[1, 1], [1, 1]], names=["A", "B"]))


def test_a_dendrogram_joins_at_each_height_without_crossing():
    root = example("dendrogram")
    read = reader(root, "y")
    heights = [read(join[1][1]) for join in painted(root, stroke=INK, stroke_width="1.8")]
    assert heights == pytest.approx([2, 3, 5, 9], abs=0.05)
    assert texts(root)[-5:] == list("ACBDE")


def test_a_box_spans_the_quartiles():
    root = example("box")
    read = reader(root, "x")
    [box], [median] = painted(root, fill=PALE), painted(root, stroke=ACCENT)
    found = [read(x) for x, _ in (box[0], median[0], box[1])]
    assert found == pytest.approx([18, 22, 26], abs=0.15)


def test_a_steep_line_is_cut_at_the_axes():
    root = example("scatter", slope=10, intercept=-20)
    read_x, read_y = reader(root, "x"), reader(root, "y")
    [ends] = painted(root, stroke=ACCENT)
    assert all(read_y(y) == pytest.approx(10 * read_x(x) - 20, abs=0.3) for x, y in ends)


def test_a_network_is_fully_connected():
    root = drawn("network", layers=[3, 4, 2])
    assert (len(root.findall("circle")), len(painted(root))) == (9, 3 * 4 + 4 * 2)


def test_a_matrix_is_shaded_by_count():
    shades = [float(path.get("fill-opacity", 0)) for path in example("matrix").iter("path")][:4]
    assert [shade / shades[0] * 40 for shade in shades] == pytest.approx([40, 10, 5, 45], abs=0.2)


def shares(values):
    return [value / sum(values) for value in values]


def area(corners):
    return abs(sum(a[0] * b[1] - b[0] * a[1] for a, b in pairwise([*corners, corners[0]]))) / 2


def lightness(colour):
    return sum(bytes.fromhex(colour[1:]))


def filled(root):
    return [path for path in root.iter("path") if path.get("fill") != "none"]


def test_spikes_run_from_zero_and_a_level_lies_at_its_value():
    root = example("lines", style="spikes")
    read = reader(root, "y")
    ends = [read(y) for spike in painted(root, stroke=ACCENT) for _, y in spike]
    assert ends == pytest.approx([0, 4, 0, 2.5, 0, -1, 0, 0.5], abs=0.1)
    [level] = painted(root, stroke_dasharray="5 3")
    assert read(level[0][1]) == pytest.approx(1, abs=0.1)


def test_a_step_holds_its_value_until_the_next_x():
    root = drawn("lines", y=[2, 5, 3], style="steps")
    [route], read_x, read_y = painted(root, stroke=ACCENT), reader(root, "x"), reader(root, "y")
    corners = [(round(read_x(x)), round(read_y(y))) for x, y in route]
    assert corners == [(1, 2), (2, 2), (2, 5), (3, 5), (3, 3)]


def test_a_histograms_bars_span_their_classes():
    root = example("histogram")
    read_x, read_y = reader(root, "x"), reader(root, "y")
    bars = [(read_x(a[0]), read_x(b[0]), read_y(a[1])) for a, b, *_ in painted(root, fill=PALE)]
    expected = [(10, 15, 2), (15, 20, 8), (20, 25, 5), (25, 30, 1)]
    assert bars == [pytest.approx(bar, abs=0.1) for bar in expected]


def test_columns_stack_and_their_running_total_ends_at_100_per_cent():
    root = example("columns")
    read, (lower, upper, _) = reader(root, "y"), filled(root)
    tops = [read(bar[0][1]) for path in (lower, upper) for bar in strokes(path)]
    assert tops == pytest.approx([5, 3, 1, 9, 4, 2], abs=0.1)
    [total] = painted(root, stroke_width="1.6")
    assert [read(y) for _, y in total] == pytest.approx([9, 13, 15], abs=0.1)
    [whole] = [text for text in root.iter("text") if text.text == "100%"]
    assert read(float(whole.get("y")) - 4) == pytest.approx(15, abs=0.1)


def test_boxes_span_their_quartiles_and_keep_their_own_outliers():
    root = example("boxes")
    read, boxes = reader(root, "y"), painted(root, fill=PALE)
    edges = [read(box[k][1]) for box in boxes for k in (2, 0)]
    medians = [read(median[0][1]) for median in painted(root, stroke=ACCENT)]
    assert edges + medians == pytest.approx([20, 40, 15, 35, 25, 30], abs=0.3)
    [[(x, y), *_]] = painted(root, fill=WHITE)
    assert boxes[1][0][0] < x < boxes[1][1][0]
    assert read(y) == pytest.approx(70, abs=0.3)


def test_a_violins_width_follows_its_density():
    first, second = (size(strokes(path)[0])[0] for path in filled(example("violins")))
    assert first == pytest.approx(2 * second, rel=0.01)


def test_leaves_are_sorted_and_an_empty_stem_keeps_its_row():
    rows = groupby(example("stems").iter("text"), lambda text: text.get("y"))
    assert ["".join(text.text for text in row) for _, row in rows] == ["125", "20", "3", "4177"]


def test_sectors_turn_by_their_shares():
    sectors = [strokes(path)[0] for path in filled(example("pie"))[3:]]
    turns = [atan2(x - cx, cy - y) / tau % 1 for (cx, cy), (x, y), *_ in sectors]
    assert turns == pytest.approx([0, 0.5, 0.75], abs=0.001)


@pytest.mark.parametrize(
    ("kind", "legend", "values"), [("treemap", 0, [6, 3, 1, 4, 2]), ("mosaic", 2, [10, 20, 30, 5])]
)
def test_a_tiles_area_is_proportional_to_its_value(kind, legend, values):
    tiles = [tile for path in filled(example(kind))[legend:] for tile in strokes(path)]
    assert shares([area(tile) for tile in tiles]) == pytest.approx(shares(values), abs=0.002)


def test_a_cartograms_areas_and_a_bubbles_are_proportional_to_the_values():
    values = SMALL["map"]["values"]
    [regions] = filled(example("map", style="areas"))
    assert shares([area(one) for one in strokes(regions)]) == pytest.approx(
        shares(values), abs=0.003
    )
    for root in example("map", style="bubbles"), drawn("scatter", x=values, y=values, sizes=values):
        areas = sorted(float(circle.get("r")) ** 2 for circle in root.iter("circle"))
        assert shares(areas) == pytest.approx(shares(values), abs=0.003)


@pytest.mark.parametrize(("kind", "values"), [("heatmap", [3, -1, 9, 5]), ("map", range(7))])
def test_a_higher_value_is_darker(kind, values):
    cells = sorted(zip(values, filled(example(kind)), strict=False), key=lambda cell: cell[0])
    assert all(a > b for a, b in pairwise(lightness(path.get("fill")) for _, path in cells))


def test_a_stars_points_lie_as_far_out_as_their_values():
    root = example("star", case_names=None)
    centre, [outline] = painted(root, stroke=RULE)[-1][0], painted(root, stroke_width="1.6")
    reach = [dist(centre, point) for point in outline]
    assert shares(reach) == pytest.approx(shares([8, 4, 2, 6]), abs=0.002)


def test_each_variable_has_its_own_scale():
    [(_, low), (_, high)], second, third = painted(example("parallel"), stroke=ACCENT)
    heights = [(low - y) / (low - high) for _, y in second + third]
    assert heights == pytest.approx([0.25, 0, 1, 0.5], abs=0.002)


@pytest.mark.parametrize("kind", SMALL)
def test_a_small_chart_refuses_long_data(kind):
    long = {key: one * 100 for key, one in SMALL[kind].items() if isinstance(one, list)}
    with pytest.raises(UserError, match="length <="):
        example(kind, **long)


@pytest.mark.parametrize("kind", sorted(set(KINDS) - {"matrix", "tails", *SMALL}))
def test_long_data_is_drawn_in_part_and_says_so(kind):
    count = 100_000
    long = [k / count for k in range(count)]
    data = {
        "clusters": {"points": [[value, value] for value in long]},
        "dendrogram": {
            "names": long,
            "merges": [[count + k if k else 1, k + 2, k] for k in range(count - 1)],
        },
        "box": EXAMPLES["box"] | {"outliers": long},
        "network": {"layers": [count, count]},
        "lines": {"y": long},
        "threshold": {"scores": long, "labels": long, "threshold": 0.5},
    }.get(kind) or {key: long for key, value in EXAMPLES[kind].items() if isinstance(value, list)}
    root = drawn(kind, **data)
    assert len(ElementTree.tostring(root)) < 25_000
    assert re.match(r"Showing .* of \d+,\d{3}", texts(root)[-1])


def test_text_from_data_is_escaped():
    hostile = "<b>&\"'\x00"
    figure = Figure("bars", {"names": [hostile], "values": [1], "x_name": hostile}, hostile)
    root = ElementTree.fromstring(svg(figure))
    assert root.get("aria-label") == "<b>&\"' "
    assert [element.text for element in root.iter()].count("<b>&\"' ") == 2


@pytest.mark.parametrize(
    ("value", "shown"),
    [(-0.0, "0"), (0.1 + 0.2, "0.3"), (-17 / 3, "≈−5.67"), (2e-9, "2e−9"), (12345.6789, "≈12346")],
)
def test_a_rounded_number_says_that_it_is_rounded(value, shown):
    assert number(value) == shown


@pytest.mark.parametrize(
    ("kind", "data", "words"),
    [
        ("sqares", {}, "'sqares'.*squares"),
        ("errors", {"actual": [1]}, "'predicted' is missing"),
        ("errors", {"actual": [1], "predicetd": [1]}, "'predicetd' is not a key.*predicted"),
        ("errors", {"actual": [1, 2], "predicted": [1]}, "'actual' and 'predicted'.*2 and 1"),
        ("squares", {"errors": []}, "'errors' has a value"),
        ("squares", {"errors": ["two"]}, "'errors' has a value"),
        ("squares", {"errors": [float("nan")]}, "'errors' has a value"),
        ("squares", {"errors": [10**400]}, "'errors' has a value"),
        ("roc", {"fpr": [0], "tpr": [75]}, "'tpr' has a value"),
        ("clusters", {"points": [[0, 0]], "highlight": 0}, "from 1 to 1"),
        ("dendrogram", {"names": [1, 2], "merges": []}, "need 1 rows"),
        ("dendrogram", {"names": [1, 2], "merges": [[1, 1, 2]]}, "row 1 .* joins 1"),
        ("box", EXAMPLES["box"] | {"median": 30}, "must rise"),
        ("network", {"layers": [2, 2], "bias": 1}, "single neuron"),
        ("network", {"layers": [2, 1], "weights": [1]}, "'weights' needs"),
        ("scatter", {"x": [1], "y": [1], "slope": 1}, "'intercept' is missing"),
        ("lines", {"y": [1], "style": "wavy"}, "'style' has a value"),
        ("boxes", SMALL["boxes"] | {"outliers": [[3, 1]]}, "from 1 to 2"),
        ("boxes", {"names": ["A"], "boxes": [[1, 5, 3, 4, 6]]}, "must rise"),
        ("pie", {"names": ["A", "B"], "values": [0, 0]}, "'values' has a value"),
        ("parallel", {"names": ["X", "Y"], "cases": [[1, 2], [3]]}, "each row of 'cases'"),
    ],
)
def test_bad_data_is_explained(kind, data, words):
    for function in validate, svg:
        with pytest.raises(UserError, match=words) as caught:
            function(Figure(kind, data, ""))
        assert re.search("[가-힣]", caught.value.message("ko"))


def test_a_kind_is_imported_only_when_drawn():
    code = "import sys, examsmith.figures; sys.exit('examsmith.figures.kinds' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_reference_covers_every_kind():
    reference = (Path(__file__).parents[2] / "docs" / "figures.md").read_text(encoding="utf-8")
    heads = re.findall(r"(?m)^- (.*?):", reference)
    assert sorted(re.findall(r"`(\w+)`", " ".join(heads))) == sorted(KINDS)


@pytest.mark.parametrize("lang", ["en", "ko"])
def test_a_pdf_sets_the_labels_where_the_svg_has_them(lang, tmp_path):
    pages = []
    for kind in KINDS:
        figure = Figure(kind, EXAMPLES[kind] | {"lang": lang}, "")
        whole = f'image(bytes({quoted(svg(figure))}),format:"svg",width:21em)'
        pages += [f"page({code})" for code in (whole, Typst(tmp_path).block(figure, 24))]
    source = opening(lang, "a4") + "#show: styled\n#{set page(width:21em,height:auto,margin:0pt);"
    pictures = page_pictures(source + ";".join(pages) + "}", tmp_path, ppi=200)
    # Blurred by about a point, since an image's letters are smoothed in another way.
    greys = [Image.open(BytesIO(one)).convert("L").filter(BoxBlur(3)) for one in pictures]
    gaps = map(ImageChops.difference, greys[::2], greys[1::2])
    worst = {kind: gap.getextrema()[1] for kind, gap in zip(KINDS, gaps, strict=True)}
    assert {kind: gap for kind, gap in worst.items() if gap > 50} == {}
