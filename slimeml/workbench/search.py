"""The search for the settings with the best cross-validated error.

Most settings are far behind, and one fold is enough to show it. So every candidate is tested on
the first fold, and only those that could change the choice go on to the others (a race).
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from slimeml.workbench.fitting import BASES, HAS_WIDTH, WIDTHS, Settings, Study

COUNTS = [2, 3, 4, 6, 9, 14, 25, 50, 100]
LEADERS = 8  # after the first fold; they go on, to show how low the error can be
LEADERS_ROWS = 10_000  # a short table's fold says less, so it has this many leaders over its rows
CLEARLY = 2  # standard errors


@dataclass(frozen=True)
class Found:
    """The winner of `tried` settings. Its own cross-validated error helped it to win, and so may
    be lucky. `fair_error` scores each fold under the settings that the other folds choose."""

    settings: Settings
    tried: int
    fair_error: float


@dataclass(frozen=True)
class Progress:
    """So far, `tried` of `total` settings have had the first fold, and `finalists` every fold."""

    tried: int
    total: int
    finalists: int


def candidates(study: Study) -> list[Settings]:
    """The settings that a search tries, starting with the straight line."""
    ridges = [10, 0.1, 0.001] if study.data.classes else [0, 1, 0.001]
    tried = [study.line, *(Settings(ridge=ridge) for ridge in ridges)]
    most_functions = np.clip(len(study.y) // 3, 2, 100)
    for basis in BASES if study.data.numeric else []:
        for count in COUNTS:
            if count <= study.highest_count(basis) and study.size(basis, count) <= most_functions:
                at = WIDTHS.index(study.natural_width(count))
                widths = WIDTHS[max(at - 1, 0) :: 2][:2] if basis in HAS_WIDTH else [1]
                tried += [Settings(basis, count, w, r) for w in widths for r in ridges]
    return list(dict.fromkeys(tried))


def search(study: Study) -> Found:
    """Run a whole search."""
    *_, found = searching(study)
    assert isinstance(found, Found)
    return found


def searching(study: Study) -> Iterator[Progress | Found]:
    """A search that pauses after each candidate to say how far it is. Its last item is `Found`."""
    tried, first = candidates(study), {}
    for settings in tried:
        first[settings] = study.test(settings, 0).losses
        yield Progress(len(first), len(tried), finalists=0)

    race = _Race(study, first)
    for settings in race.finalists():
        race.errors[settings] = np.array(study.fold_errors(settings))
        yield Progress(len(tried), len(tried), len(race.errors))
    winner, *without_each_fold = race.winners()
    fair = [race.errors[settings][fold] for fold, settings in enumerate(without_each_fold)]
    yield Found(winner, len(tried), float(np.average(fair, weights=study.fold_sizes)))


class _Race:
    """`first` has every candidate's losses on the rows of the first fold, and `errors` has the
    finalists' errors on each fold."""

    def __init__(self, study: Study, first: dict[Settings, np.ndarray]) -> None:
        self.study, self.first = study, first
        self.errors: dict[Settings, np.ndarray] = {}
        self.size = {settings: study.size(settings.basis, settings.count) for settings in first}
        folds = np.arange(len(study.folds))
        self.fold_sets = [folds, *(np.delete(folds, fold) for fold in folds)]

    def finalists(self) -> Iterator[Settings]:
        """The line and the leaders. Then, simplest first, any that could still be a winner."""
        ranked = sorted(self.first, key=lambda settings: self.first[settings].mean())
        n_leaders = max(LEADERS, LEADERS_ROWS // len(self.study.y))
        yield from [self.study.line, *ranked[:n_leaders]]
        for settings in sorted(ranked[n_leaders:], key=self.size.__getitem__):
            if self._is_clearly_behind(settings):
                continue
            if self.size[settings] > max(self.size[winner] for winner in self.winners()):
                break
            yield settings

    def winners(self) -> list[Settings]:
        """The winner on all the folds, and then the winner without each fold."""
        return [self._winner(folds) for folds in self.fold_sets]

    def _winner(self, folds: np.ndarray) -> Settings:
        """The finalist with the fewest functions within one standard error of the lowest error
        on these folds. The line stays unless it is two behind, as the best of many is lucky."""
        means, best, standard_error = self._standings(folds)
        line, rounding = self.study.line, self.study.rounding
        good_enough = means[best] + standard_error + rounding
        if means[line] <= good_enough + standard_error:
            return line
        good = [settings for settings in self.first if means.get(settings, math.inf) <= good_enough]
        return min(good, key=lambda settings: (self.size[settings], max(means[settings], rounding)))

    def _standings(self, folds: np.ndarray) -> tuple[dict[Settings, float], Settings, float]:
        """Each finalist's error on these folds, the best finalist, and its standard error."""
        shares = self.study.fold_sizes[folds] / self.study.fold_sizes[folds].sum()
        means = {settings: errors[folds] @ shares for settings, errors in self.errors.items()}
        best = min(means, key=means.__getitem__)
        return means, best, np.std(self.errors[best][folds], ddof=1) / math.sqrt(len(folds))

    def _is_clearly_behind(self, settings: Settings) -> bool:
        """Whether the first fold's rows show that it is over one standard error from the best."""
        _, best, standard_error = self._standings(self.fold_sets[0])
        gaps = self.first[settings] - self.first[best]
        least_gap = gaps.mean() - CLEARLY * gaps.std() / math.sqrt(len(gaps))
        return bool(least_gap > standard_error + self.study.rounding)
