"""The printed feedback, the gradebook and the retake, for classes of three sizes."""

from pathlib import Path

import examsmith
from processes import job, write_responses


def handing_back():
    for count in (30, 300, 3000):
        paper = examsmith.exam("model-evaluation", versions=count, seed=2**52)
        dict(examsmith.write(paper, format="json"))["record"].replace("record.json")
        write_responses("record.json")
        rows = [f'"{v.label}, Student",{i},,,A' for i, v in enumerate(paper.versions, 1)]
        header = "Student,ID,SIS User ID,SIS Login ID,Section"
        Path("canvas.csv").write_text("\n".join([header, *rows]), encoding="utf-8")
        files = f"record.json {count}-students.csv"
        yield job(f"grade {files} --pdf", most=500, runs=1)
        yield job(f"grade {files} --gradebook canvas.csv", most=500, runs=1)
        yield job(f"retake {files}", most=500, runs=1)
