"""Times examsmith through each interface, in floors. See docs/benchmarks.md.

python benchmarks/run.py [GROUP...]    any of GROUPS, below; all by default
"""

import compileall
import os
import subprocess
import sys
import tempfile
from contextlib import chdir
from pathlib import Path
from pkgutil import resolve_name

import processes

# Only the one that runs is imported, or its memory would be counted as every command's.
GROUPS = {
    "peer": "processes:peer",
    "commands": "processes:commands",
    "exams": "processes:exams",
    "cold": "processes:cold",
    "formats": "processes:formats",
    "library": "in_process:library",
    "web": "in_process:web",
    "workspace": "workspace:pages",
    "editor": "editor:editor",
    "handing-back": "handing_back:handing_back",
    "authoring": "authoring:authoring",
    "scan-review": "scan_review:pages",
    "marking": "marking_pages:pages",
    "scanning": "scanning:speed",
    "scanning-accuracy": "scanning:accuracy",
    "site": "study_site:builds",
    "scale": "processes:scale",
}


def run(name):
    """Prints one group's table. Gives whether any job missed its target."""
    missed = False
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        os.environ.update(XDG_DATA_HOME=folder, XDG_CACHE_HOME=folder, LC_ALL="C.UTF-8")
        floor = processes.floor()
        print(f"\n### {name} (a floor was {floor * 1000:.0f} ms)\n")
        print("| Job | Floors | Target | MiB |\n|---|--:|--:|--:|")
        for job, seconds, target, memory, most in resolve_name(GROUPS[name])():
            fails = seconds / floor > (target or 1e9) or (memory or 0) > (most or 1e9)
            missed |= fails
            row = [job, f"{seconds / floor:.2f}", target or "", f"{memory:.0f}" if memory else ""]
            print("|", " | ".join(map(str, row)), "|" + " MISSED" * fails, flush=True)
    return missed


def main(wanted):
    compileall.compile_dir(Path(__file__).parent.parent / "generator", quiet=1)  # As pip does.
    if len(wanted) == 1:
        return run(wanted[0])
    # Each in a process of its own, since a command's peak memory starts from its parent's.
    codes = [subprocess.call([sys.executable, __file__, name]) for name in wanted or GROUPS]
    return any(codes)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
