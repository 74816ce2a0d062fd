"""Drive real JupyterLab in the system's Chromium, for browser tests, benchmarks and screenshots.

with serve(folder) as server, chromium() as browser:
    lesson = Notebook(browser.new_page(), server, "01_bread_price.ipynb")
    lesson.page.screenshot(path="lesson.png")
"""

import contextlib
import functools
import http.server
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import time
import urllib.request
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import quote

from playwright.sync_api import sync_playwright

TIMEOUT = 180  # seconds; generous, for busy machines
BROWSERS = [
    *("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"),
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    r"%ProgramFiles%\Google\Chrome\Application\chrome.exe",
    r"%ProgramFiles(x86)%\Google\Chrome\Application\chrome.exe",
    r"%LocalAppData%\Google\Chrome\Application\chrome.exe",
]
# The archive that the tests bundle with the website. Without one, they use Pyodide's own host.
PYODIDE = os.environ.get("SLIMEML_PYODIDE") and Path(os.environ["SLIMEML_PYODIDE"]).resolve()
CLASSROOM = "classroom.test"  # this computer, but without the rights that localhost has
FLAGS = ["--disable-quic", "--no-proxy-server", f"--host-resolver-rules=MAP {CLASSROOM} 127.0.0.1"]
SITE_ONLY = "@jupyterlite/pyodide-kernel-extension"  # installed to build the website
NO_NEWS = {"@jupyterlab/apputils-extension:notification": {"fetchNews": "false"}}
NO_PROXY = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def find_browser():
    """The path of Chromium or Chrome, or None."""
    return next(filter(None, (shutil.which(os.path.expandvars(name)) for name in BROWSERS)), None)


@contextlib.contextmanager
def chromium(profile=None):
    """A headless Playwright `Browser`, or a `BrowserContext` with its cache in that folder."""
    path = find_browser()
    if path is None:
        raise FileNotFoundError("Found neither Chromium nor Chrome: install one, or put it on PATH")
    with sync_playwright() as playwright:
        kind = playwright.chromium
        launch = (
            functools.partial(kind.launch_persistent_context, profile) if profile else kind.launch
        )
        with launch(executable_path=path, args=FLAGS) as browser:
            yield browser


@dataclass
class Server:
    """A running Jupyter server."""

    url: str  # ends with a slash
    token: str
    folder: Path
    log: Path

    def request(self, path, method="GET", body=None):
        """Call the server's REST API and return the answer's bytes."""
        data = None if body is None else json.dumps(body).encode("utf-8")
        headers = {"Authorization": f"token {self.token}"}
        request = urllib.request.Request(self.url + path, data, headers, method=method)
        with NO_PROXY.open(request, timeout=TIMEOUT) as response:
            return response.read()


@functools.cache
def _data_folder():
    """Jupyter's data, shared by this process's servers: to them, the user is always the same."""
    return tempfile.TemporaryDirectory(ignore_cleanup_errors=True)


@contextlib.contextmanager
def serve(folder, *options, port=0, stock=False, settings=None, env=None):
    """Run `slimeml`, or a stock `jupyter lab`, on a free loopback port, apart from the user's own.

    `settings` maps a JupyterLab plugin to its user settings, such as
    {"@jupyterlab/apputils-extension:themes": {"theme": "JupyterLab Dark"}}.
    """
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        home = Path(temporary)
        private = ["JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
        private += ["JUPYTERLAB_SETTINGS_DIR", "JUPYTERLAB_WORKSPACES_DIR"]
        for plugin, values in ((NO_NEWS if stock else {}) | (settings or {})).items():
            path = home / "JUPYTERLAB_SETTINGS_DIR" / plugin.replace(":", "/")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.with_suffix(".jupyterlab-settings").write_text(json.dumps(values), "utf-8")
        page_config = home / "JUPYTER_CONFIG_DIR" / "labconfig" / "page_config.json"
        page_config.parent.mkdir(parents=True)
        page_config.write_text(json.dumps({"disabledExtensions": {SITE_ONLY: True}}), "utf-8")

        command = [
            sys.executable,
            "-m",
            "jupyterlab" if stock else "slimeml.jupyter.launcher",
            str(folder),
        ]
        command += ["--no-browser", f"--port={port}", "--expose-app-in-browser", *options]
        if stock:
            command += ["--allow-root", "--LabApp.extension_manager=readonly"]
        environment = os.environ | {name: str(home / name) for name in private}
        environment |= {"JUPYTER_DATA_DIR": _data_folder().name} | (env or {})
        log = home / "server.log"
        with log.open("wb") as file:
            process = subprocess.Popen(
                command, env=environment, stdin=subprocess.DEVNULL, stdout=file, stderr=file
            )
        try:
            server = _wait_until_up(process, home / "JUPYTER_RUNTIME_DIR", Path(folder), log)
            try:
                yield server
            finally:  # asked nicely, the server stops its kernels too, on Windows as well
                with contextlib.suppress(OSError, subprocess.TimeoutExpired):
                    server.request("api/shutdown", "POST", {})
                    process.wait(20)
        finally:
            process.kill()
            process.wait()


def _wait_until_up(process, runtime, folder, log):
    deadline = time.monotonic() + TIMEOUT
    while process.poll() is None and time.monotonic() < deadline:
        for path in runtime.glob("jpserver-*.json"):
            with contextlib.suppress(OSError, ValueError):  # half written, or not yet listening
                info = json.loads(path.read_text(encoding="utf-8"))
                server = Server(info["url"], info["token"], folder, log)
                server.request("api/status")
                return server
        time.sleep(0.1)
    raise RuntimeError(f"JupyterLab did not start:\n{log.read_text('utf-8', 'replace')}")


@contextlib.contextmanager
def serve_files(folder):
    """A plain file server on a free loopback port. It has a `.url`, and lists the files `.sent`."""
    sent = []

    class Handler(http.server.SimpleHTTPRequestHandler):
        def copyfile(self, source, target):
            content = source.read()
            sent.append(SimpleNamespace(path=self.path, size=len(content)))
            with contextlib.suppress(ConnectionError):  # the page was closed
                target.write(content)

        def log_message(self, *_):
            pass

    class FileServer(http.server.ThreadingHTTPServer):
        request_queue_size = 64

    with FileServer(("127.0.0.1", 0), functools.partial(Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield SimpleNamespace(url=f"http://127.0.0.1:{server.server_port}/", sent=sent)
        finally:
            server.shutdown()


class Notebook:
    """One notebook, opened in a Playwright `page` with its kernel ready.

    Under `slimeml`, a lesson has also run by itself, and needs no `run_all()`.
    """

    def __init__(self, page, server, name):
        self.page, self.server, self.name = page, server, name
        self.requests = []  # every address that the page asks for
        page.on("request", lambda request: self.requests.append(request.url))
        page.on("websocket", lambda socket: self.requests.append(socket.url))
        page.set_default_timeout(TIMEOUT * 1000)
        page.goto(self._address())
        self.wait_until_open()

    def _address(self):
        return f"{self.server.url}lab/tree/{quote(self.name)}?reset&token={self.server.token}"

    def wait_until_open(self):
        """Wait until the notebook `name` is in front, and idle."""
        page = self.page
        page.wait_for_function(
            "name => window.jupyterapp?.shell.currentWidget?.context?.path === name", arg=self.name
        )
        page.locator("#jupyterlab-splash").wait_for(state="detached")
        page.evaluate("jupyterapp.shell.collapseLeft()")
        self.wait_until_idle()

    def reload(self):
        """Reload the page, as the browser's button does."""
        self.page.reload()
        self.wait_until_open()

    def command(self, name, **arguments):
        """Run a JupyterLab command, such as "docmanager:save", to its end."""
        self.page.evaluate(
            "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }",
            [name, arguments],
        )

    def wait_until_idle(self, quiet=0.3):
        """Wait until the lesson has started, and its kernel has been idle for `quiet` seconds."""
        self.page.evaluate(
            """async ([quiet, timeout]) => {
                const { sessionContext: session, node } = jupyterapp.shell.currentWidget;
                const state = () => node.dataset.lesson;
                const starting = () =>
                    window._JUPYTERLAB.slimeml && [undefined, "starting"].includes(state());
                const start = performance.now();
                let last = start;
                const heard = () => { last = performance.now() };
                session.iopubMessage.connect(heard);
                while (performance.now() - last < quiet) {
                    if (performance.now() - start > timeout) throw Error("The kernel stays busy");
                    await new Promise(resume => setTimeout(resume, 20));
                    if (session.kernelDisplayStatus !== "idle" || starting()) heard();
                }
                session.iopubMessage.disconnect(heard);
            }""",
            [quiet * 1000, TIMEOUT * 1000],
        )

    def wait_until_saved(self):
        """Wait until the lesson has saved itself."""
        self.page.wait_for_function("!jupyterapp.shell.currentWidget.model.dirty")

    def run_all(self):
        """Run every cell, and raise if one fails."""
        self.command("notebook:run-all-cells")
        self.wait_until_idle()
        if errors := self.errors():
            raise RuntimeError(f"{self.name} failed: {errors}")

    def errors(self):
        """The name and message of each error that the notebook shows."""
        return self.page.evaluate(
            """() => jupyterapp.shell.currentWidget.model.toJSON().cells
                .flatMap(cell => cell.outputs ?? [])
                .filter(output => output.output_type === "error")
                .map(output => `${output.ename}: ${output.evalue}`)"""
        )

    def explorer(self, code):
        """The first explorer whose cell matches this regular expression."""
        sources = self.page.evaluate(
            "jupyterapp.shell.currentWidget.content.widgets.map(c => c.model.sharedModel.source)"
        )
        number = next(
            n for n, text in enumerate(sources) if "@explore" in text and re.search(code, text)
        )
        return self._cell(number).locator(".slimeml-explorer")

    def _cell(self, number):
        return self.page.locator(f'.jp-Cell[data-windowed-list-index="{number}"]')

    def close(self):
        """Close the page and stop the notebook's kernel."""
        self.page.close()
        for session in json.loads(self.server.request("api/sessions")):
            if session["path"] == self.name:
                self.server.request(f"api/sessions/{session['id']}", "DELETE")


class LiveNotebook(Notebook):
    """One notebook on the website. Its `server` is the address of the site's live/, or a link."""

    def _address(self):
        if "?" in self.server:
            return self.server
        return f"{self.server}lab/index.html?path={quote(self.name)}"

    def close(self):
        self.page.close()


def at_rest(explorer):
    """An explorer's `.picture` and `.readout`, once the picture is sharp."""
    picture = explorer.locator('canvas[data-sharp="true"]').evaluate("canvas => canvas.toDataURL()")
    readout = explorer.locator(".slimeml-readout").text_content()
    return SimpleNamespace(picture=sha256(picture.encode()).hexdigest(), readout=readout)


def drag(explorer, handle, right, down):
    """Drag a slider's knob or a point by so many pixels, and return the explorer at rest."""
    serial = explorer.locator("canvas").get_attribute("data-serial")
    handle.hover()
    box, mouse = handle.bounding_box(), handle.page.mouse
    mouse.down()
    mouse.move(box["x"] + box["width"] / 2 + right, box["y"] + box["height"] / 2 + down, steps=5)
    mouse.up()
    explorer.locator(f'canvas:not([data-serial="{serial}"])').wait_for()
    return at_rest(explorer)
