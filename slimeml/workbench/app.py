"""The workbench's controls, and what each of them does."""

from dataclasses import asdict
from functools import partial
from typing import Any

import ipywidgets as widgets
import pandas as pd

from slimeml import datasets
from slimeml.explorer import Explorer, Panels
from slimeml.jupyter import cells
from slimeml.languages import phrase, tr
from slimeml.workbench import diagnostics, picture, report
from slimeml.workbench.fitting import BASES, HAS_WIDTH, LINE, RIDGES, WIDTHS, Settings, Study
from slimeml.workbench.opening import first_choice
from slimeml.workbench.recipe import recipe
from slimeml.workbench.search import Found, search
from slimeml.workbench.search_bar import SearchBar
from slimeml.workbench.selection import Choice, Selection
from slimeml.workbench.sheet import Code, Sheet, WeightsTable
from slimeml.workbench.source import EXAMPLES, File, Source, open_source
from slimeml.workbench.weights import Inference

FIT, DIAGNOSTICS = phrase("the fit"), phrase("diagnostics")


def show(table: Any, inputs: Any, target: Any, categories: Any) -> "Workbench":
    source = open_source(datasets.co2() if table is None else table)
    choice = Choice() if source.problem else first_choice(source.table, inputs, target, categories)
    bench = Workbench(source, choice)
    about = {"width": bench.explorer.canvas.size[0], "alt": bench.explorer.alt}
    cells.show(bench.widget, bench.explorer.bundle(), bench.close, metadata={"image/png": about})
    return bench


def _translated(*values: str) -> list[tuple[str, str]]:
    """A menu's options: each is shown in the reader's language, and its value stays English."""
    return [(tr(value), value) for value in values]


class Workbench:
    """What `workbench` shows. Each public method does what one of its controls does."""

    def __init__(self, source: Source, choice: Choice) -> None:
        self.source = source
        self.study: Study | None = None
        self._found: Found | None = None
        self.sheet, self._weights, self._code = Sheet(self), WeightsTable(), Code()
        self.search_bar = SearchBar(self)
        view = widgets.ToggleButtons(options=_translated(FIT, DIAGNOSTICS), description=tr("show"))
        self.controls = {
            "basis": widgets.Dropdown(options=_translated(LINE, *BASES), description=tr("basis")),
            "count": widgets.IntSlider(3, min=1, max=15, description=tr("count")),
            "width": widgets.SelectionSlider(
                options=WIDTHS, description=tr("width (standardised)")
            ),
            "ridge": widgets.SelectionSlider(
                options=[(f"{r:g}", r) for r in RIDGES], description=tr("ridge")
            ),
        }
        self.controls["basis"].observe(self._suit_basis, "value")
        self._fit = widgets.VBox().add_class("slimeml-fit")
        self._select(choice)
        panels = Panels(2, widths=(3, 2), alt=tr(picture.ALT))
        sketch = partial(self._draw, moving=True)
        self.explorer = Explorer(self._draw, panels, {"show": view} | self.controls, sketch)
        self._fit.children = [self.explorer.widget, self.search_bar, self._weights, self._code]
        self.widget = widgets.VBox([self.sheet, self._fit]).add_class("slimeml-workbench")

    def _ipython_display_(self) -> None:
        """Nothing: as the last line of a cell, `workbench()` has shown itself already."""

    @property
    def table(self) -> pd.DataFrame:
        """The table as it was read."""
        return self.source.table.copy()

    @property
    def code(self) -> str:
        """The Python that reproduces the fit."""
        return recipe(self._study(), self.settings, self.source.origin(), self.weights is not None)

    @property
    def weights(self) -> pd.DataFrame | None:
        """The weights with their intervals, or None if the fit has no such table."""
        table = self._inference.weights(self.settings).table if self.study else None
        return None if table is None else table.copy()

    @property
    def settings(self) -> Settings:
        return Settings(**{name: control.value for name, control in self.controls.items()})

    @settings.setter
    def settings(self, settings: Settings) -> None:
        for name, value in asdict(settings).items():
            self.controls[name].value = value

    def load(self, table: Any, name: str | None = None) -> None:
        """Start on another table. A mended copy of the last one keeps the columns chosen."""
        before, self.source = self.source, open_source(table, name)
        self._start(list(before.table) if before.name == self.source.name else [])

    def load_example(self, name: str) -> None:
        self.load(EXAMPLES[name]())
        if "species" in self.source.table:  # so that one example shows several classes
            self.choose(Choice(["bill_length_mm", "flipper_length_mm"], "species"))

    def reread(self, **options: Any) -> None:
        """Read the file again with some of `read_table`'s options changed."""
        if isinstance(self.source, File):
            columns = list(self.source.table)
            self.source.read(**options)
            self._start(columns)

    def choose(self, choice: Choice) -> None:
        """Use these columns."""
        self._select(choice)
        if self.study:
            self.explorer.start.update(asdict(self.study.line))
        self.explorer.refresh()

    def search(self) -> None:
        """Move the controls to the settings with the best cross-validated error."""
        self.adopt(search(self._study()))

    def adopt(self, found: Found) -> None:
        """Move the controls to what a search has found."""
        self.search_bar.stop()
        self._found, self.settings = found, found.settings
        self.search_bar.show(found)
        self.explorer.refresh()

    def close(self) -> None:
        for part in list(cells.parts(self.widget)):
            part.close()

    def _study(self) -> Study:
        if self.study is None:
            raise ValueError(self._problem)
        return self.study

    def _start(self, columns_before: list[Any]) -> None:
        """Begin again from the straight line, on the same columns if they are still there."""
        keep = self.study and list(self.source.table) == columns_before
        self.study = None
        self.choose(self.choice if keep else first_choice(self.source.table))

    def _select(self, choice: Choice) -> None:
        before, self.study = self.study, None
        self.choice, self._problem = choice, self.source.problem
        try:
            if not self._problem:
                self.study = Study(Selection(self.source.table, choice))
        except ValueError as error:
            self._problem = str(error)
        self.sheet.show(self._problem, self.study.data.left_out if self.study else [])
        self._found = None
        self.search_bar.stop()
        self._fit.layout.display = None if self.study else "none"
        if study := self.study:
            self._inference = Inference(study, choice.rivals)
            # A count that suits one input can be far too many functions for two.
            if not before or (before.line, before.data.numeric) != (study.line, study.data.numeric):
                self.settings = study.line
            self._suit_basis()

    def _suit_basis(self, change: object = None) -> None:
        """Offer only the controls, and the counts, that mean something for this basis."""
        if self.study:
            basis, count, width, _ = self.controls.values()
            basis.disabled = not self.study.data.numeric
            count.disabled, width.disabled = basis.value == LINE, basis.value not in HAS_WIDTH
            count.description = tr("degree") if basis.value == "polynomial" else tr("count")
            count.max = self.study.highest_count(basis.value)
            if change:
                width.value = self.study.natural_width(count.value)

    def _draw(self, axes: Any, show: str, moving: bool = False, **values: Any) -> str:
        """While a control is `moving`, the code and weights wait, and a slow fit gets one fold."""
        if self.study is None:
            return self._problem
        settings = Settings(**values)
        found = self._found if self._found and self._found.settings == settings else None
        self.search_bar.show(found)
        if not moving:  # a message sent just before a picture can hold it back
            self._code.code = self.code
            self._weights.weights = self._inference.weights(settings).shown
        refusal = ""
        if show == DIAGNOSTICS:
            try:
                rows = diagnostics.of_rows(self.study, settings)
            except ValueError as error:
                refusal = f"{error}\n"
            else:
                return diagnostics.draw(axes, self.study, rows)
        if moving and not found and self.study.is_slow(settings):
            picture.draw(axes, self._inference, settings, n_folds=1)
            return refusal + tr(
                "The scores are being worked out. So far, only a fifth of the rows are held out."
            )
        picture.draw(axes, self._inference, settings)
        return refusal + report.readout(self.study, settings, found)
