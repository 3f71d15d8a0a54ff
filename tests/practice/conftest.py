import pytest
from examsmith.practice.history import History
from systems import data_in, set_variables

# Few enough numbers to work every expected value by hand: 12, 25, 35 against 10, 28, 33.
EXAMPLE = """
calculation = "mse"
[questions.one]
story = "A model makes three predictions."
draw = { actual = "[12, 25, 35]", predicted = "[10, 28, 33]" }
"""
HOMEWORK = (
    EXAMPLE
    + """
[parts]
errors = { step = "error" }
mse = { calculation = "mse", points = 2 }
rmse = { calculation = "rmse" }
close = { is = '"yes" if rmse < 3 else "no"', options = ["yes", "no"], ask = "Under 3?" }
meaning = { ask = "So?", model = "About {{ rmse }} off.", guide = ["Size", "Unit"], points = 2 }
"""
)


class Clock:
    def __init__(self):
        self.now = 1_800_000_000.0

    def __call__(self):
        return self.now

    def pass_days(self, days):
        self.now += days * 86_400


@pytest.fixture
def history(tmp_path, monkeypatch):
    """An empty history, in the place where the commands look for one."""
    set_variables(monkeypatch, data_in(tmp_path / "data"))
    return History(clock=Clock())


@pytest.fixture
def own(tmp_path):
    """Adds a file to a teacher's bank, which starts with `example`, and gives the folder."""
    folder = tmp_path / "bank"
    folder.mkdir()

    def add(name="example", text=EXAMPLE):
        (folder / f"{name}.toml").write_text(text, encoding="utf-8")
        return folder

    add()
    return add


@pytest.fixture
def homework(own):
    """A bank with `homework`: errors 2, −3, 2; MSE 17/3; RMSE 2.38, which is under 3."""
    return own("homework", HOMEWORK)
