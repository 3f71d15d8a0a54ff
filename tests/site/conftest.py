import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import examsmith
import pytest

QUIZ = """
title = "R&D <quiz>"
minutes = 10
pass_mark = 60

[subjects.sums]
title = "Sums"
minimum = 40
questions.a = { what = ["mse", "mae"], count = 2 }

[subjects.ideas]
title = "Ideas"
minimum = 40
questions.a = { what = "about_r2", count = 1 }
questions.b = { what = ["big_data_vs", "dikw_levels"], count = 2, kinds = "term" }
"""


@pytest.fixture(scope="session")
def quiz_bank(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bank")
    (folder / "exams").mkdir()
    (folder / "exams" / "quiz.toml").write_text(QUIZ, encoding="utf-8")
    return folder


@pytest.fixture(scope="session")
def small_site(tmp_path_factory, quiz_bank):
    folder = tmp_path_factory.mktemp("site")
    examsmith.site("quiz", "precision", "t_interval", "reading_lm", folder=folder, bank=quiz_bank)
    return folder


class Host:
    """A static host, with the small site at /school/stats/."""

    def __init__(self, root):
        self.root, self.asked, self.is_down = root, [], False
        self.folder = root / "school" / "stats"
        host = self

        class Handler(SimpleHTTPRequestHandler):
            def do_GET(self):
                if not host.is_down:
                    host.asked.append(self.path)
                    del self.headers["If-Modified-Since"]  # Builds may be within one second.
                    super().do_GET()

            def log_message(self, *_):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=root))
        self.server.handle_error = lambda *_: None  # A closed tab drops its downloads.
        self.origin = f"http://127.0.0.1:{self.server.server_port}"
        self.url = f"{self.origin}/school/stats/"


@pytest.fixture
def host(tmp_path, small_site):
    served = Host(tmp_path / "www")
    shutil.copytree(small_site, served.folder)
    threading.Thread(target=served.server.serve_forever, args=(0.01,), daemon=True).start()
    yield served
    served.server.shutdown()
    served.server.server_close()
