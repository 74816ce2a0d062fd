"""The `slimeml` command: its arguments, and the server that it starts."""

import json
import re
import shutil
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import Request

import pytest
import websocket
from jupyter_client.session import Session
from jupyter_server.serverapp import ServerApp

import lab
from slimeml import languages
from slimeml.jupyter import launcher
from slimeml.jupyter.folder import language_of, shipped_lessons
from slimeml.jupyter.trust import code_of


@pytest.fixture
def slimeml(monkeypatch, tmp_path, tmp_path_factory):
    """Run the command in an empty home, and return the folder and options that it would serve."""
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path_factory.mktemp("jupyter")))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(launcher, "version", lambda name: "8.1.0")  # whatever is installed

    def run(*arguments):
        served = []
        monkeypatch.setattr(launcher, "serve", lambda *what: served.extend(what))
        monkeypatch.setattr(sys, "argv", ["slimeml", *arguments])
        launcher.main()
        return served

    return run


@pytest.mark.parametrize(
    "options", [[], ["--port", "9000"], ["--no-browser", "--ServerApp.port", "9000"], ["--port=9"]]
)
def test_an_options_value_is_not_taken_for_the_folder(slimeml, tmp_path, options):
    assert slimeml(*options) == [tmp_path.resolve() / "slimeml-lessons", options]
    assert slimeml("mine", *options) == [tmp_path.resolve() / "mine", options]
    assert {path.name for path in tmp_path.iterdir()} == {"slimeml-lessons", "mine"}


@pytest.mark.parametrize(
    "line", ["--no-browser work", "--port 9000 work", "mine work", "--notebook-dir=work"]
)
def test_a_misplaced_folder_is_refused_before_anything_is_copied(slimeml, tmp_path, line):
    with pytest.raises(SystemExit, match=r"before any option\. Found: work"):
        slimeml(*line.split())
    assert not list(tmp_path.iterdir())


def test_a_file_given_as_the_folder_is_refused_and_kept(slimeml, tmp_path):
    (tmp_path / "notes.ipynb").write_bytes(b"mine")
    with pytest.raises(SystemExit, match=r"cannot keep the lessons in .*notes\.ipynb"):
        slimeml("notes.ipynb")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"mine"]


def test_help_copies_and_starts_nothing(slimeml, tmp_path, capsys):
    assert slimeml("--help") == []
    assert "usage: slimeml [FOLDER]" in capsys.readouterr().out
    assert not list(tmp_path.iterdir())


def test_ipywidgets_7_is_refused_with_the_cure(slimeml, monkeypatch):
    monkeypatch.setattr(launcher, "version", lambda name: "7.7.1")
    with pytest.raises(SystemExit, match=r"7\.7\.1.*\n.*ipywidgets>=8"):
        slimeml()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """The real server, for a user whose own `python3` kernel is some other Python."""
    if int(launcher.version("ipywidgets").split(".")[0]) < 8:
        pytest.skip("the launcher needs ipywidgets 8")
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    (elsewhere / "kernels" / "python3").mkdir(parents=True)
    kernel = {"argv": ["another-python"], "display_name": "Another", "language": "python"}
    (elsewhere / "kernels" / "python3" / "kernel.json").write_text(json.dumps(kernel), "utf-8")
    folder = tmp_path_factory.mktemp("lessons")
    with lab.serve(folder, env={"JUPYTER_PATH": str(elsewhere)}) as running:
        yield running


def test_the_server_listens_on_loopback_and_asks_for_its_token(server):
    (line, *_) = [line for line in server.log.read_text("utf-8").splitlines() if "token=" in line]
    assert f"/lab/tree/{launcher.FIRST_LESSON}?token=" in line
    assert urlsplit(server.url).hostname in ("localhost", "127.0.0.1")
    assert len(server.token) >= 32
    with pytest.raises(HTTPError, match="403"):
        lab.NO_PROXY.open(server.url + "api/contents")


def test_the_kernel_is_this_python(server):
    kernel = json.loads(server.request("api/kernelspecs"))["kernelspecs"]["python3"]
    assert kernel["spec"]["argv"][0] == sys.executable


def test_the_server_fetches_no_news_updates_or_extensions(server):
    assert json.loads(server.request("lab/api/news")) == {"news": []}
    assert json.loads(server.request("lab/api/update")) == {"notification": None}
    assert b'"name": "read-only"' in server.request("lab")


def ask(server, path, code, method="POST"):
    cells = [{"id": "any", "source": source} for source in code]
    return json.loads(server.request("slimeml/lesson", method, {"path": path, "cells": cells}))


def test_an_own_copy_needs_a_lessons_name_and_code_that_was_trusted_under_it(server):
    name = "01_bread_price.ipynb"
    shipped = code_of(shipped_lessons()[name])
    assert ask(server, name, shipped) == {"own": True, "courseCode": shipped}
    for other in ("01_mine.ipynb", f"sent/{name}", launcher.FIRST_LESSON):
        assert not ask(server, other, shipped)["own"]

    edited = [*shipped, "print('mine')"]
    assert ask(server, name, edited) == {"own": False, "courseCode": shipped}
    for path, own in {name: True, "01_mine.ipynb": False, f"sent/{name}": False}.items():
        assert ask(server, path, edited, "PUT")["own"] == ask(server, path, edited)["own"] == own


def test_trusting_a_notebook_needs_the_token_and_a_notebook(server):
    with pytest.raises(HTTPError, match="403"):
        lab.NO_PROXY.open(Request(server.url + "slimeml/lesson", b"{}", method="PUT"))
    with pytest.raises(HTTPError, match="400"):
        server.request("slimeml/lesson", "PUT", {"path": "a", "cells": 3})


def test_a_port_that_was_taken_after_jupyter_chose_it_is_given_up():
    server = ServerApp(ip="127.0.0.1")
    listening = []

    class Listener:
        def listen(self, port, ip):
            listening.append(socket.create_server((ip, port)))

    server._http_server = Listener()
    with socket.create_server(("127.0.0.1", 0)) as other:
        server.port = taken = other.getsockname()[1]
        launcher.listen_now(server)
        server._bind_http_server()  # as Jupyter does when it starts
    (mine,) = listening
    with mine:
        assert mine.getsockname()[1] == server.port != taken


@pytest.mark.slow
def test_two_launchers_at_once_both_start(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with ExitStack() as running, ThreadPoolExecutor() as pool:
        starts = [lab.serve(tmp_path, port=port) for _ in range(2)]
        assert len({server.url for server in pool.map(running.enter_context, starts)}) == 2


def test_a_60_megabyte_message_reaches_the_kernel(server):
    kernel = json.loads(server.request("api/kernels", "POST", {}))["id"]
    address = f"ws{server.url.removeprefix('http')}api/kernels/{kernel}/channels"
    request = Session().msg("kernel_info_request") | {"channel": "shell"}
    request["metadata"]["upload"] = "x" * 60_000_000
    channels = websocket.create_connection(
        f"{address}?token={server.token}", timeout=lab.TIMEOUT, http_no_proxy=["*"]
    )
    try:
        channels.send(json.dumps(request, default=str))
        replies = (json.loads(text) for text in iter(channels.recv, ""))  # "" if it hangs up
        assert any(reply["channel"] == "shell" for reply in replies)
    finally:
        channels.close()


@pytest.fixture
def system(monkeypatch):
    """A function that sets the language of the system."""
    for name in "LANGUAGE", "LC_ALL", "LC_MESSAGES":
        monkeypatch.delenv(name, raising=False)
    yield lambda setting: monkeypatch.setenv("LANG", setting)
    languages.use("en")


@pytest.mark.parametrize(
    ("setting", "place"),
    [("zh_CN.UTF-8", "zh"), ("ja_JP.UTF-8", "ja"), ("fr_FR.UTF-8", ""), ("C", ""), ("odd", "")],
)
def test_a_new_folder_follows_the_system(slimeml, system, setting, place):
    system(setting)
    folder, _ = slimeml()
    assert {path.parent for path in folder.rglob("*.ipynb")} == {folder / place}


def test_a_folder_remembers_the_language_and_keeps_the_work_in_the_others(slimeml, system):
    system("ja_JP.UTF-8")
    folder, options = slimeml("--language", "en", "--port=9")
    assert options == ["--port=9"]
    work = {folder / launcher.FIRST_LESSON: b"mine", folder / "zh" / launcher.FIRST_LESSON: b"too"}
    slimeml("--language=zh")
    for path, content in work.items():
        path.write_bytes(content)
    for arguments, language in [((), "zh"), (("--language=ja",), "ja"), (("--language=en",), "en")]:
        slimeml(*arguments)
        assert language_of(folder) == languages.current() == language
    assert {path: path.read_bytes() for path in work} == work


def test_a_folder_of_the_first_release_stays_english_until_asked(slimeml, system, tmp_path):
    system("zh_CN.UTF-8")
    shutil.unpack_archive(Path(__file__).with_name("released_folder.zip"), tmp_path / "old")
    for _ in range(2):  # the first start rewrites the record
        folder, _ = slimeml("old")
        assert language_of(folder) == "en" and not (folder / "zh").exists()
    slimeml("old", "--language", "zh")
    assert (folder / "zh" / launcher.FIRST_LESSON).exists()


def test_an_unknown_language_is_refused_with_the_known_ones(slimeml, tmp_path, capsys):
    with pytest.raises(SystemExit):
        slimeml("--language", "xx")
    assert re.search("xx.*en.*ja.*zh", capsys.readouterr().err)
    assert not list(tmp_path.iterdir())
