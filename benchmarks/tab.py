"""A Chromium tab that nothing listens to.

Playwright has the browser copy each of a page's network messages to it. A reader's browser does not
do that work, so here Playwright only starts Chromium, and a tab is asked for results alone.
"""

import json
import socket
import urllib.request
from contextlib import closing, contextmanager

import websocket
from playwright.sync_api import sync_playwright

import lab


@contextmanager
def chromium():
    """Start a headless Chromium, and give the address at which it takes commands."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = ["--disable-quic", f"--remote-debugging-port={port}"]
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=lab.find_browser(), args=options),
    ):
        yield f"http://127.0.0.1:{port}"


class Tab:
    """A new tab of 1280 × 900 pixels."""

    def __init__(self, browser):
        request = urllib.request.Request(f"{browser}/json/new", method="PUT")
        with lab.NO_PROXY.open(request) as answer:
            address = json.load(answer)["webSocketDebuggerUrl"]
        self._socket = websocket.create_connection(address, lab.TIMEOUT, suppress_origin=True)
        size = {"width": 1280, "height": 900, "deviceScaleFactor": 1, "mobile": False}
        self.command("Emulation.setDeviceMetricsOverride", **size)
        self.command("Emulation.setFocusEmulationEnabled", enabled=True)

    def command(self, method, **parameters):
        """Send a command of the DevTools protocol, and wait for its result."""
        self._socket.send(json.dumps({"id": 0, "method": method, "params": parameters}))
        while "id" not in (answer := json.loads(self._socket.recv())):
            pass
        if problem := answer.get("error") or answer["result"].get("exceptionDetails"):
            raise RuntimeError(problem)
        return answer["result"]

    def evaluate(self, code):
        """The value of some JavaScript, once it has one."""
        options = {"awaitPromise": True, "returnByValue": True}
        return self.command("Runtime.evaluate", expression=code, **options)["result"].get("value")

    def close(self):
        with closing(self._socket):
            self.command("Page.close")
