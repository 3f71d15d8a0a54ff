"""Runs examsmith from a checkout, with nothing installed but Python 3.11 or later.

python run.py worksheet regression -n 10    any examsmith command
python run.py test                          the tests; further arguments go to pytest
python run.py lint                          ruff, mypy and the order of imports
python run.py bench                         the benchmarks

The first run sets up .venv beside this file. The examsmith-* files there run `serve`.
"""

from __future__ import annotations  # So that an old Python gets as far as the check below.

import hashlib
import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(PROGRAMS / "python")

INSTALLING = """\
examsmith를 설치합니다. 인터넷 연결이 필요하고 몇 분 걸립니다. 다음부터는 바로 시작합니다.
Installing examsmith. This needs the internet and takes a few minutes, but only once.
"""
NOT_INSTALLED = """
설치하지 못했습니다. 원인은 위에 나와 있습니다. 다음을 확인한 뒤 다시 실행하세요.
 - 인터넷이 연결되어 있나요? 학교망에서 막혀 있다면 다른 네트워크에서 해 보세요.
 - 이 폴더에 파일을 저장할 수 있고, 디스크에 1 GB가 남아 있나요? 경로가 길면 폴더를 옮기세요.
 - 64비트 Python 3.11~3.14인가요? Arm용 Windows에서도 x64용 Python을 설치하세요.

The installation failed, for the reason above. Check these, and start it again.
 - Is the internet connected? If your school's network blocks it, try another.
 - Can you save files in this folder, with 1 GB free? If its path is long, move the folder.
 - Is it a 64-bit Python, 3.11 to 3.14? Windows on Arm needs the x64 Python too."""
TOO_OLD = "Python 3.11 이상이 필요합니다.\nexamsmith needs Python 3.11 or later."


def set_up(extras: str) -> None:
    """Install the project, unless that was done for these requirements, folder and Python."""
    inputs = b"".join((ROOT / n).read_bytes() for n in ("pyproject.toml", "constraints.txt"))
    digest = hashlib.sha256(inputs + os.fsencode(ROOT)).hexdigest()[:12]
    stamp = ENVIRONMENT / f"installed-{digest}{extras}"
    is_usable = has_python()
    if is_usable and stamp.exists() and (ROOT / "templates" / "html" / "math.woff2").exists():
        return
    print(INSTALLING, file=sys.stderr, flush=True)
    install = [PYTHON, "-m", "pip", "install", "-c", "constraints.txt", "-e", f".{extras}"]
    try:
        if not (is_usable and any(PROGRAMS.glob("pip*"))):
            venv.create(ENVIRONMENT, clear=True, with_pip=True)
        for earlier in ENVIRONMENT.glob("installed-*"):
            if digest not in earlier.name:
                earlier.unlink()
        subprocess.run(install + ["-q"] * bool(extras), cwd=ROOT, check=True, stdout=sys.stderr)
        subprocess.run([PYTHON, "-m", "compileall", "-q", "generator"], cwd=ROOT, check=True)
        stamp.touch()
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"{error}\n{NOT_INSTALLED}")


def has_python() -> bool:
    """False also if the Python that made the environment has since been removed."""
    try:
        lines = (ENVIRONMENT / "pyvenv.cfg").read_text(encoding="utf-8").splitlines()
    except OSError:
        return False
    prefix = "executable = "
    return any(Path(line[len(prefix) :]).exists() for line in lines if line.startswith(prefix))


def main(arguments: list[str]) -> None:
    tasks = {
        "test": [[PYTHON, "-m", "pytest", "-n", "auto", *arguments[1:]]],
        "bench": [[PYTHON, "benchmarks/run.py", *arguments[1:]]],
        "lint": [
            [PYTHON, "-m", "ruff", "check", "."],
            [PYTHON, "-m", "ruff", "format", "--check", "."],
            [PYTHON, "-m", "mypy", "--strict", "generator"],
            [str(PROGRAMS / "lint-imports")],
        ],
    }
    task = tasks.get(arguments[0]) if arguments else None
    set_up("[test,lint]" if task else "")
    for command in task or []:
        subprocess.run(command, cwd=ROOT, check=True)
    if not task:
        # -P keeps a file such as random.py in the user's folder from being imported.
        replace_process([PYTHON, "-P", "-m", "examsmith", *arguments])


def replace_process(command: list[str]) -> None:
    """Runs the command in place of this process, so that a signal to stop reaches it."""
    if os.name == "nt":  # There, execv would return to the prompt while the command still ran.
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # The command gets Ctrl-C too, and tidies up.
        subprocess.run(command, check=True)
    else:
        os.execv(command[0], command)


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036 (an older Python gets here too)
        sys.exit(TOO_OLD)
    try:
        main(sys.argv[1:])
    except subprocess.CalledProcessError as error:
        sys.exit(error.returncode)
    except KeyboardInterrupt:
        sys.exit(130)
