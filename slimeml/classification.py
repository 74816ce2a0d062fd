"""Judging a classifier, and linear discriminants (lessons 12 and 15)."""

from typing import Any, Self

import numpy as np

from slimeml.languages import tr
from slimeml.linear import LinearRegression
from slimeml.logistic import LinearClassifier
from slimeml.model import Basis, fitted_copy
from slimeml.numerics.inputs import Array, Table, as_table, whole_number
from slimeml.numerics.targets import (
    as_labels,
    class_numbers,
    paired_labels,
    positives,
    positives_and_scores,
)
from slimeml.numerics.whitening import shared_covariance, whitened


def confusion(y: Any, predicted: Any, classes: Any = None) -> np.ndarray:
    """Counts, shape (K, K): entry [i, j] is how often class i was predicted to be class j.

    The classes are sorted unless given. Labels of 0 and 1 always give [[TN, FP], [FN, TP]].
    """
    y, predicted = (labels.tolist() for labels in paired_labels(y, predicted))
    seen = set(y) | set(predicted)
    if classes is None:
        classes = [0, 1] if seen <= {0, 1} else sorted(seen)
    position = {label: k for k, label in enumerate(classes)}
    if len(position) < len(classes):
        raise ValueError(
            tr("classes must list each class once, but it is {classes}.", classes=list(classes))
        )
    if unknown := seen - set(position):
        raise ValueError(
            tr(
                "The labels {unknown} are not among the classes {classes}.",
                unknown=sorted(unknown),
                classes=list(classes),
            )
        )
    counts = np.zeros((len(classes), len(classes)), dtype=int)
    np.add.at(counts, ([position[a] for a in y], [position[a] for a in predicted]), 1)
    return counts


def precision(y: Any, predicted: Any, positive: Any = 1) -> float:
    """TP / (TP + FP): the share of the alarms that were right. NaN if there was no alarm."""
    real, alarm = positives(y, predicted, positive)
    return float(real[alarm].mean()) if alarm.any() else np.nan


def recall(y: Any, predicted: Any, positive: Any = 1) -> float:
    """TP / (TP + FN): the share of the positives that were caught. NaN if there was none."""
    real, alarm = positives(y, predicted, positive)
    return float(alarm[real].mean()) if real.any() else np.nan


def f1(y: Any, predicted: Any, positive: Any = 1) -> float:
    """2TP / (2TP + FP + FN): the harmonic mean of precision and recall."""
    real, alarm = positives(y, predicted, positive)
    return (
        float(2 * (real & alarm).sum() / (real.sum() + alarm.sum()))
        if (real | alarm).any()
        else np.nan
    )


def roc(y: Any, p: Any, positive: Any = None) -> tuple[Array, Array, Array]:
    """The ROC curve: the false positive rate and the true positive rate at each threshold.

    p is each row's probability, or score, for the positive class. By default that is the class
    that sorts last. The third result is the thresholds, which go down from infinity.
    """
    TP, FP, thresholds = _counts_above(*positives_and_scores(y, p, positive))
    return np.append(0, FP / FP[-1]), np.append(0, TP / TP[-1]), np.append(np.inf, thresholds)


def auc(y: Any, p: Any, positive: Any = None) -> float:
    """The area under the ROC curve: the chance that a positive row ranks above a negative one."""
    false_positive_rate, true_positive_rate, _ = roc(y, p, positive)
    return float(np.trapezoid(true_positive_rate, false_positive_rate))


def precision_recall(y: Any, p: Any, positive: Any = None) -> tuple[Array, Array, Array]:
    """The precision and the recall at each threshold, and the thresholds, from high to low."""
    TP, FP, thresholds = _counts_above(*positives_and_scores(y, p, positive))
    return TP / (TP + FP), TP / TP[-1], thresholds


def _counts_above(real: Array, p: Array) -> tuple[Array, Array, Array]:
    """TP and FP when we say "positive" for p ≥ t, for each different value t of p."""
    order = np.argsort(-p)
    real, p = real[order], p[order]
    last_of_ties = np.append(p[1:] != p[:-1], True)
    return np.cumsum(real)[last_of_ties], np.cumsum(~real)[last_of_ties], p[last_of_ties]


def calibration(y: Any, p: Any, bins: int = 10, positive: Any = None) -> tuple[Array, Array, Array]:
    """For each bin of probabilities: the mean p, the share of positives, and the number of rows.

    The bins have equal widths, and empty ones are left out. In a calibrated model, the first two
    results are about equal.
    """
    real, p = positives_and_scores(y, p, positive)
    if p.min() < 0 or p.max() > 1:
        raise ValueError(tr("Calibration needs probabilities between 0 and 1, not scores."))
    edges = np.linspace(0, 1, whole_number("bins", bins) + 1)
    _, bin_of_row = np.unique(np.searchsorted(edges[1:-1], p), return_inverse=True)
    rows = np.bincount(bin_of_row)
    return np.bincount(bin_of_row, p) / rows, np.bincount(bin_of_row, real) / rows, rows


class LinearDiscriminant(LinearClassifier):
    """Linear discriminant analysis (LDA): each class is a Gaussian, and all share one covariance.

    It has the same `classes_`, `coef_`, `intercept_` and predictions as `LogisticRegression`.
    """

    def __init__(self, basis: Basis | None = None) -> None:
        self.basis = basis

    def fit(self, X: Any, y: Any) -> Self:
        """wₖ = S⁻¹mₖ and bₖ = ln πₖ − ½ mₖᵀwₖ. Class k has mean mₖ, and a share πₖ of the rows."""
        X = as_table(X)
        basis = fitted_copy(self.basis, X)
        classes, y = class_numbers(as_labels(y, len(X)))
        white = whitened(basis, X)  # the same fit, in units that lose no digits
        Phi, N, K = white.Phi[:, :-1], len(y), len(classes)

        m = np.array([Phi[y == k].mean(axis=0) for k in range(K)])
        S = shared_covariance(Phi - m[y], N - K)
        W = np.linalg.solve(S, m.T).T
        b = np.log(np.bincount(y) / N) - np.sum(W * m, axis=1) / 2

        solution = white.solution_for_classes(W, b)
        self.basis_, self.solution_, self.classes_ = basis, solution, classes
        self.coef_, self.intercept_ = solution.w, solution.b
        return self


def fisher_criterion(w: Any, X: Any, y: Any) -> float:
    """F(w) = (m₁ − m₀)² / (s₀² + s₁²), for two classes projected onto w, shape (D,).

    mₖ is the mean of wᵀx in class k, and sₖ² is the sum of squared distances from that mean.
    Larger is better, so the loss is −F.
    """
    X, second = _two_classes(X, y)
    w = Table(w, "w").numbers.ravel()
    if len(w) != X.shape[1] or not w.any():
        raise ValueError(
            tr("w must be a direction: {D} numbers, not all 0. It is {w}.", D=X.shape[1], w=w)
        )
    z0, z1 = X[~second] @ w, X[second] @ w
    between = (z1.mean() - z0.mean()) ** 2
    within = len(z0) * z0.var() + len(z1) * z1.var()
    if within == 0:
        return np.inf if between else 0.0
    return float(between / within)


def fisher_direction(X: Any, y: Any) -> Array:
    """The unit w that maximises `fisher_criterion`: w ∝ S_W⁻¹(m₁ − m₀), shape (D,).

    Least squares on labels of 0 and 1 gives the same direction, and still works where the
    within-class scatter S_W has no inverse. It points towards the class that sorts last.
    """
    X, second = _two_classes(X, y)
    gap = X[second].mean(axis=0) - X[~second].mean(axis=0)
    if (np.abs(gap) <= 1e-14 * np.abs(X).max(axis=0)).all():
        raise ValueError(
            tr("The two classes have the same mean, so no direction tells them apart.")
        )
    w = LinearRegression().fit(X, second).coef_
    return w / np.linalg.norm(w)


def _two_classes(X: Any, y: Any) -> tuple[Array, np.ndarray]:
    """X as numbers, and which rows belong to the class that sorts last."""
    X = Table(X).numbers
    classes, index = np.unique(as_labels(y, len(X)), return_inverse=True)
    if len(classes) != 2:
        raise ValueError(
            tr("Fisher's discriminant needs two classes, but y has {count}.", count=len(classes))
        )
    return X, index == 1
