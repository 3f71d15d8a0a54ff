"""Maps the three folders into one package, and cuts the math font that HTML pages embed."""

from importlib.resources import files
from pathlib import Path

from fontTools import subset
from setuptools import find_packages, setup
from setuptools.command.build_py import build_py

# ASCII, accents, Greek, punctuation, arrows, operators, brackets, and bold and italic letters.
GLYPHS = (
    "20-7E,A0-B7,D7,F7,2C6-2DC,300-308,391-3C9,3D5,3F5,2016-2044,20D7,210E,2113,2190-2194,21D2,"
    "2200-222B,223C,2248,2260-2265,2282-2287,22C5,22EE-22EF,2308-230B,27E8-27E9,"
    "1D400-1D467,1D6E2-1D71B"
)


class BuildWithFont(build_py):
    def run(self):
        subset.main(
            [
                str(files("ziamath") / "fonts" / "STIXTwoMath-Regular.ttf"),
                f"--unicodes={GLYPHS}",
                "--flavor=woff2",
                "--no-hinting",
                "--layout-features=ssty,dtls,flac",
                "--name-IDs=*",  # Keeps the font's copyright and licence in it.
                f"--output-file={Path('templates', 'html', 'math.woff2')}",
            ]
        )
        super().run()


setup(
    packages=[
        "examsmith",
        "examsmith.templates",
        "examsmith.question_bank",
        *(f"examsmith.{name}" for name in find_packages("generator")),
    ],
    package_dir={
        "examsmith": "generator",
        "examsmith.templates": "templates",
        "examsmith.question_bank": "question_bank",
    },
    cmdclass={"build_py": BuildWithFont},
)
