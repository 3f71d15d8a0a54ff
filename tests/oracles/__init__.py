"""Independent answers for every calculation: a library's, or a plain implementation's.

Each module has `ORACLES`, from a calculation's id to a function of its inputs. The function
returns a number in the displayed unit, a label, or a list of these.
"""

from importlib import import_module
from pkgutil import iter_modules

ORACLES = {
    name: oracle
    for module in iter_modules(__path__)
    for name, oracle in import_module(f"{__name__}.{module.name}").ORACLES.items()
}
