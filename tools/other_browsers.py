"""Drive the system's Firefox and WebKitGTK, which Playwright cannot.

with firefox(folder) as browser:
    browser.open(address)
    browser.click(browser.find("button", "Slides"))

Both take the commands of WebDriver (https://www.w3.org/TR/webdriver2/): Firefox through its own
Marionette socket, and WebKit through WebKitWebDriver, on a screen that Xvfb provides.
Unless they are started `online`, they reach only this computer.
"""

import base64
import contextlib
import io
import json
import os
import socket
import subprocess
import time
import urllib.error
import urllib.request

from PIL import Image

from lab import NO_PROXY

TIMEOUT = 900  # seconds; on a busy machine, WebKit needs minutes to start a lesson on the website
CONTROL, DOWN, ENTER, ESCAPE, PAGE_DOWN = "\ue009\ue015\ue006\ue00c\ue00f"
PATIENCE = {"timeouts": {"script": TIMEOUT * 1000}}
COMMANDS = {  # Marionette's name: the method and path in HTTP
    "Navigate": ("POST", "url"),
    "Refresh": ("POST", "refresh"),
    "ExecuteScript": ("POST", "execute/sync"),
    "PerformActions": ("POST", "actions"),
    "SetWindowRect": ("POST", "window/rect"),
    "TakeScreenshot": ("GET", "screenshot"),
}


def wait_for(condition, what):
    """The first true result of `condition()`."""
    deadline = time.monotonic() + TIMEOUT
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited in vain for {what}")
        time.sleep(0.2)
    return result


class Browser:
    """One window. `send(command, **parameters)` gives it one of the `COMMANDS`."""

    def __init__(self, send):
        self.send = send
        send("SetWindowRect", width=1280, height=900)

    def open(self, address):
        self.send("Navigate", url=address)

    def reload(self):
        self.send("Refresh")

    def screenshot(self):
        return Image.open(io.BytesIO(base64.b64decode(self.send("TakeScreenshot", full=False))))

    def evaluate(self, expression, *args):
        """The value of a JavaScript expression, in which the other arguments are `args`."""
        script = f"const args = arguments; return ({expression})"
        return self.send("ExecuteScript", script=script, args=args)

    def wait(self, expression, *args):
        return wait_for(lambda: self.evaluate(expression, *args), f"{expression} {args}")

    def find(self, selector, text="", within=None):
        """Wait for an element that is shown and has this text."""
        return self.wait(
            """[...(args[2] ?? document).querySelectorAll(args[0])]
                .find(node => node.textContent.includes(args[1]) && node.checkVisibility())""",
            *(selector, text, within),
        )

    def show(self, element):
        """Scroll to an element, until it stands still and nothing covers it."""
        self.wait(
            """(async ([node]) => {
                node.scrollIntoView({ block: "center", behavior: "instant" });
                const { x, y, width, height } = node.getBoundingClientRect();
                await new Promise(resume => setTimeout(resume, 200));
                const top = document.elementFromPoint(x + width / 2, y + height / 2);
                return node.getBoundingClientRect().y === y && node.contains(top);
            })(args)""",
            element,
        )

    def click(self, element):
        self._press(element)

    def drag(self, element, right, down):
        step = {"type": "pointerMove", "origin": "pointer", "x": right // 4, "y": down // 4}
        self._press(element, *[step] * 4)

    def _press(self, element, *moves):
        self.show(element)
        actions = [
            {"type": "pointerMove", "origin": element, "x": 0, "y": 0},
            {"type": "pointerDown", "button": 0},
            *moves,
            {"type": "pointerUp", "button": 0},
        ]
        self._perform("pointer", actions, parameters={"pointerType": "mouse"})

    def type(self, text, holding=""):
        """Press keys one after another, while the keys `holding` are down."""
        events = [("keyDown", key) for key in holding]
        events += [(kind, key) for key in text for kind in ("keyDown", "keyUp")]
        events += [("keyUp", key) for key in holding]
        self._perform("key", [{"type": kind, "value": key} for kind, key in events])

    def _perform(self, device, actions, **more):
        self.send(
            "PerformActions", actions=[{"type": device, "id": device, "actions": actions, **more}]
        )


@contextlib.contextmanager
def _running(command, home, environment=None, **options):
    """A program that keeps its files in `home`."""
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("XDG_") and not name.lower().endswith("_proxy")
    }
    environment = inherited | {"HOME": str(home)} | (environment or {})
    with subprocess.Popen(command, env=environment, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextlib.contextmanager
def _closed_port():
    """A port on which nothing listens. As a proxy, it keeps a browser from other hosts."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


def _free_port():
    with _closed_port() as port:
        return port


def _wait_for_port(port):
    def listens():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    wait_for(listens, "the browser to start")


@contextlib.contextmanager
def firefox(home, online=False):
    """A headless Firefox, with a new profile in the folder `home`."""
    with contextlib.ExitStack() as stack:
        proxy, port = stack.enter_context(_closed_port()), _free_port()
        offline = {
            "network.dns.disabled": True,
            "network.proxy.type": 1,
            "network.proxy.allow_bypass": False,
            "network.proxy.failover_direct": False,
        }
        for scheme in ("http", "ssl"):
            name = f"network.proxy.{scheme}"
            offline |= {name: "127.0.0.1", f"{name}_port": proxy}
        preferences = {"marionette.port": port} | ({} if online else offline)
        lines = (f"user_pref({json.dumps(pair)[1:-1]});\n" for pair in preferences.items())
        (home / "user.js").write_text("".join(lines), "utf-8")
        command = ["firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", home]
        stack.enter_context(_running(command, home))
        _wait_for_port(port)
        connection = stack.enter_context(socket.create_connection(("127.0.0.1", port), TIMEOUT))
        stream = stack.enter_context(connection.makefile("rb"))

        def receive():  # a message is its length, a colon, and JSON
            length = b""
            while (byte := stream.read(1)).isdigit():
                length += byte
            return json.loads(stream.read(int(length)))

        def send(command, **parameters):
            message = json.dumps([0, 0, f"WebDriver:{command}", parameters]).encode()
            connection.sendall(b"%d:%s" % (len(message), message))
            *_, error, result = receive()
            if error:
                raise RuntimeError(error["message"])
            return result and result.get("value")

        receive()  # a greeting
        send("NewSession", **PATIENCE)
        yield Browser(send)


@contextlib.contextmanager
def webkit(home, online=False):
    """WebKitGTK's MiniBrowser, with its files in the folder `home`."""
    with contextlib.ExitStack() as stack:
        proxy, port = f"http://127.0.0.1:{stack.enter_context(_closed_port())}", _free_port()
        command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x900x24", "-noreset"]
        command += ["-nolisten", "tcp"]
        screen = stack.enter_context(_running(command, home, stdout=subprocess.PIPE))
        display = {"DISPLAY": f":{int(screen.stdout.readline())}", "GDK_BACKEND": "x11"}
        # Not WebDriver's own proxy setting, with which MiniBrowser can crash as it starts.
        offline = {"http_proxy": proxy, "https_proxy": proxy, "no_proxy": "127.0.0.1,localhost"}
        environment = display | ({} if online else offline)
        stack.enter_context(_running(["WebKitWebDriver", f"--port={port}"], home, environment))
        _wait_for_port(port)

        def ask(method, path, body=None):
            data = json.dumps(body).encode() if method == "POST" else None
            request = urllib.request.Request(f"http://127.0.0.1:{port}/{path}", data, method=method)
            try:
                with NO_PROXY.open(request, timeout=TIMEOUT) as response:
                    return json.load(response)["value"]
            except urllib.error.HTTPError as error:
                raise RuntimeError(json.load(error)["value"]) from None

        def send(command, **parameters):
            method, path = COMMANDS[command]
            return ask(method, f"{session}/{path}", parameters)

        started = ask("POST", "session", {"capabilities": {"alwaysMatch": PATIENCE}})
        session = f"session/{started['sessionId']}"
        stack.callback(ask, "DELETE", session)
        yield Browser(send)
