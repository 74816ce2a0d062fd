"""Every use of ipywidgets' and ipykernel's private names. The .js file has those in the page."""

from functools import cache
from pathlib import Path
from typing import Any
from uuid import uuid4

import anywidget
import traitlets
from IPython.core.getipython import get_ipython
from ipywidgets import Widget

_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")


class BrowserWidget(anywidget.AnyWidget):
    """An `AnyWidget` that still hears the kernel if the page was slow to start it.

    Its `_esm` ends with `export default { render }`, and can call widget_internals.js's functions.
    """

    _esm: Any
    own_id = traitlets.Unicode().tag(sync=True)  # anywidget does not tell a script this

    def __init__(self, **traits: Any) -> None:
        _allow_quiet_messages(getattr(get_ipython(), "kernel", None))
        own_script = str(self._esm).replace("export default", "const widgetHooks =")
        self._esm = f"{_SCRIPT}\n{own_script}\nexport default withRecovery(widgetHooks);"
        own_id = uuid4().hex
        super().__init__(model_id=own_id, own_id=own_id, **traits)


@cache
def _allow_quiet_messages(kernel: Any) -> None:
    """Have ipykernel report neither "busy" nor "idle" for a message from `sendQuietly`.

    Its answer then travels alone. Behind a small message, Jupyter's server could hold it back
    for 40 ms, because it leaves Nagle's algorithm on.
    """
    if not (publish := getattr(kernel, "_publish_status", None)):
        return

    def publish_unless_quiet(status: str, channel: str, parent: Any = None) -> None:
        if not (parent or kernel.get_parent(channel)).get("metadata", {}).get("slimeml_quiet"):
            publish(status, channel, parent)

    kernel._publish_status = publish_unless_quiet


def set_from_browser(widget: Widget, name: str, value: Any) -> None:
    """Set a value that came from the page. Sent back, it would undo the reader's next move."""
    with widget._lock_property(**{name: value}):
        setattr(widget, name, tuple(value) if isinstance(value, list) else value)
