"""The check in the students' copy. It knows a problem's visible examples and nothing else."""

from importlib.resources import files

import numpy as np
from IPython.display import display

from slimeml import languages
from slimeml.exercises import cards
from slimeml.exercises.marking import SOLVED, Verdict
from slimeml.exercises.running import Function
from slimeml.homework import plain
from slimeml.homework.results import Recording, ResultScheme
from slimeml.languages import tr


class Check:
    """One problem's examples. `Problem.visible` makes the text that it reads."""

    def __init__(self, text: str) -> None:
        visible = plain.loads(text)
        self.examples = visible["examples"]
        self.is_unjudged = visible["is_open"] and not visible["judge"]
        judge = (lambda *_: None) if self.is_unjudged else None
        if visible["judge"]:
            namespace: dict = {"np": np}
            exec(visible["judge"], namespace)
            judge = namespace["judge"]
        self.scheme = ResultScheme(
            Recording(visible["parameters"], self.examples),
            lambda _: [case for case, _ in self.examples],
            judge,
            visible["tolerance"],
        )

    def verdict(self, function: Function) -> Verdict:
        return self.scheme.mark(function)

    def check(self, function: Function) -> Function:
        """Decorate the student's function: show how it does, and hand the function back."""
        verdict = self.verdict(function) if self.examples else None
        if verdict and verdict.status != SOLVED:
            tint = cards.TINTS.get(verdict.status, "")
            text, html = cards.verdict_text(verdict), cards.verdict_html(verdict)
        else:
            lead, advice = self._no_fault_found()
            tint = cards.TINTS[SOLVED] if verdict and not self.is_unjudged else ""
            text, html = f"{lead} {advice}", cards.paragraph(lead, advice)
        card = f'<style>{card_style()}</style><div class="slime-card {tint}">{html}</div>'
        display({"text/plain": text, "text/html": card}, raw=True)
        return function

    def _no_fault_found(self) -> tuple[str, str]:
        if not self.examples:
            return tr("This problem has no examples."), tr("Test your function yourself.")
        if self.is_unjudged:
            return tr("Your function runs."), tr(
                "This check cannot tell whether your answer is right. Test it yourself."
            )
        return f"{tr(cards.MARKS[SOLVED])} {tr('Right on the examples.')}", tr(
            "Your mark comes from other inputs, so test your function on some of your own."
        )


class Examples:
    """The checks of a set, each under the name of its function."""

    def __init__(self, problems: dict[str, str], language: str = "en") -> None:
        languages.use(language)
        self._checks = {name: Check(text) for name, text in problems.items()}

    def __getitem__(self, name: str) -> Check:
        return self._checks[name]


def card_style() -> str:
    return files("slimeml.exercises").joinpath("cards.css").read_text(encoding="utf-8")
