"""Translates a formula of Moodle's (PHP) or of Canvas's. It is parsed, and never run.

Trigonometric functions, `a ? b : c` and a remainder of a negative number are not translated.
"""

import ast
import keyword
import re
from collections.abc import Iterable

from ..errors import UserError
from ..formula.limits import MAX_LENGTH
from ..formula.syntax import parse

# By name and number of arguments. @1 is the first argument, and @ all of them.
_SHARED = {
    "abs/1": "abs(@1)", "sqrt/1": "sqrt(@1)", "floor/1": "floor(@1)", "ceil/1": "ceil(@1)",
    "min": "min([@])", "max": "max([@])", "pi/0": "pi", "log/2": "ln(@1) / ln(@2)",
}  # fmt: skip
_FUNCTIONS = {
    "moodle": _SHARED | {
        "pow/2": "@1 ** @2", "exp/1": "exp(@1)", "expm1/1": "exp(@1) - 1", "log/1": "ln(@1)",
        "log10/1": "log10(@1)", "log1p/1": "ln(1 + @1)", "round/1": "round(@1)",
        "round/2": "round(@1, @2)", "fmod/2": "@1 - @2 * floor(@1 / @2)",
        "deg2rad/1": "@1 * pi / 180", "rad2deg/1": "@1 * 180 / pi",
        "sinh/1": "(exp(@1) - exp(-@1)) / 2", "cosh/1": "(exp(@1) + exp(-@1)) / 2",
        "tanh/1": "(exp(2 * @1) - 1) / (exp(2 * @1) + 1)",
    },
    "canvas": _SHARED | {
        "ln/1": "ln(@1)", "log/1": "log10(@1)", "e/0": "exp(1)", "e/1": "exp(@1)",
        "round/1": "floor(@1 + 0.5)", "fact/1": "factorial(@1)", "comb/2": "choose(@1, @2)",
        "perm/2": "choose(@1, @2) * factorial(@2)", "if/3": "@2 if @1 != 0 else @3",
        "sum": "sum([@])", "mean": "mean([@])", "count": "count([@])", "length": "count([@])",
        "deg_to_rad/1": "@1 * pi / 180", "rad_to_deg/1": "@1 * 180 / pi",
    },
}  # fmt: skip
_TAKEN = {"answer", "right", "result", "unrounded", "pi", "stored_set", *keyword.kwlist}
_OPERATORS = (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.Pow, ast.Mod)
_WILDCARD = r"\{([^{}]+)\}"


class Translator:
    def __init__(self, program: str, variables: Iterable[str]) -> None:
        self.program = program
        self.names: dict[str, str] = {}  # From theirs to ours.
        self.conditions: list[str] = []  # Where ours gives the same value as theirs.
        for name in variables:
            self.add_name(name)

    def add_name(self, theirs: str) -> str:
        ours = re.sub("[^A-Za-z0-9]+", "_", theirs).strip("_")[:30]
        ours = ours if ours[:1].isalpha() else f"v{ours}"
        while ours in _TAKEN or ours in self.names.values():
            ours += "1"
        self.names[theirs] = ours
        return ours

    def translated(self, formula: str) -> str:
        if len(formula) > MAX_LENGTH:
            raise UserError("errors.long_formula", limit=MAX_LENGTH)
        unreadable = UserError("importing.bad_formula", formula=formula[:80])

        def variable(found: re.Match[str]) -> str:
            if found[1] not in self.names:
                raise unreadable
            return f" _{self.names[found[1]]} "

        if re.search(r"#|(?<![\w{])_", re.sub(_WILDCARD, "", formula)):
            raise unreadable
        if self.program == "moodle":
            source = re.sub(_WILDCARD, variable, formula)
        elif re.search(r"(^|[-+*/^(,])\s*-\s*[\w.]+\s*\^|\^\s*-?([\w.]+|\([^()]*\))\s*\^", formula):
            raise unreadable  # Canvas takes -x^2 as (-x)^2, and a^b^c from the left.
        else:
            source = re.sub(r"(?<![\w.])([A-Za-z][\w.]*+)(?!\s*\()", self._canvas_name, formula)
            source = re.sub(r"\bif\b", "if_", source.replace("^", "**"))
        try:
            tree = ast.parse(" ".join(source.split()).removeprefix("="), mode="eval")
            ours = ast.unparse(ast.parse(self._written(tree.body), mode="eval"))
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            raise unreadable from None
        parse(ours)  # For its limits.
        return ours

    def _canvas_name(self, found: re.Match[str]) -> str:
        constants = {"pi": "pi()", "e": "e()"}
        name = found[1]
        return constants.get(name) or (f"_{self.names[name]}" if name in self.names else name)

    def _written(self, node: ast.expr) -> str:
        """With brackets around everything; `ast.unparse` then keeps those that are needed."""
        match node:
            case ast.Constant(int(value) | float(value)) if not isinstance(value, bool):
                text = repr(value)
            case ast.Name(name) if name.startswith("_"):
                text = name[1:]
            case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
                text = "-" * isinstance(sign, ast.USub) + self._written(operand)
            case ast.BinOp(left, operator, right) if isinstance(operator, _OPERATORS):
                sides = self._written(left), self._written(right)
                if isinstance(operator, ast.Mod):
                    self._require_positive(*sides)
                text = ast.unparse(ast.BinOp(ast.Name(sides[0]), operator, ast.Name(sides[1])))
            case ast.Call(ast.Name(name), arguments, []):
                text = self._call(name.lower().rstrip("_"), list(map(self._written, arguments)))
            case _:
                raise ValueError
        if len(text) > 10 * MAX_LENGTH:  # A pattern may repeat its argument.
            raise ValueError
        return f"({text})"

    def _call(self, name: str, arguments: list[str]) -> str:
        known = _FUNCTIONS[self.program]
        pattern = known.get(f"{name}/{len(arguments)}") or known.get(name)
        if not pattern:
            raise UserError("importing.no_function", name=name[:30])
        if name == "fmod":
            self._require_positive(*arguments)
        return re.sub(
            r"@(\d?)",
            lambda at: arguments[int(at[1]) - 1] if at[1] else ", ".join(arguments),
            pattern,
        )

    def _require_positive(self, top: str, bottom: str) -> None:
        """PHP's remainder has the sign of what is divided, and ours that of the divisor."""
        self.conditions.append(ast.unparse(ast.parse(f"{top} >= 0 and {bottom} > 0")))
