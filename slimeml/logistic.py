"""Logistic regression: P(y = 1 | x) = σ(wᵀφ(x) + b) (lesson 03).

With more than two classes, softmax takes the place of the sigmoid σ (lesson 12).
"""

import warnings
from typing import Any, Self

import numpy as np

from slimeml import inference
from slimeml.languages import phrase, tr
from slimeml.losses import (
    cross_entropies,
    log_loss,
    log_losses,
    sigmoid,
    softmax,
    softmax_derivatives,
)
from slimeml.model import Basis, Model, fitted_copy
from slimeml.numerics.inputs import Array, as_table
from slimeml.numerics.separation import SeparationWarning, maximum_likelihood
from slimeml.numerics.targets import as_labels, as_sample_weight, class_numbers


def derivatives(w: Array, Phi: Array, y: Array, sample_weight: Array) -> tuple[float, Array, Array]:
    """The log loss J, summed over the rows, with its first and second derivatives.

    The gradient is ∇J = Σ (σᵢ − yᵢ) φᵢ, where φᵢ is row i of the design matrix Phi. The matrix of
    second derivatives, called the Hessian, is H = Σ σᵢ(1 − σᵢ) φᵢφᵢᵀ. It says how the bowl of the
    loss curves. `sample_weight` says how many times each row counts, which is usually once.
    """
    p = sigmoid(Phi @ w)
    J = sample_weight.sum() * log_loss(w, Phi, y, sample_weight)  # N times the mean
    gradient = Phi.T @ (sample_weight * (p - y))
    scaled = Phi.T * np.sqrt(sample_weight * p * (1 - p))  # column i is φᵢ times √(σᵢ(1 − σᵢ))
    hessian = scaled @ scaled.T
    return J, gradient, hessian


class LinearClassifier(Model):
    """From the scores z = wᵀφ(x) + b to probabilities and choices."""

    kind = "classifier"  # for scikit-learn, which also gave these methods their names

    def decision_function(self, X: Any) -> Array:
        """The scores z = Φw + b: shape (N,) for two classes, and (N, K) for more."""
        return self.solution_.scores(X, w=self.coef_, b=self.intercept_)

    def predict_proba(self, X: Any) -> Array:
        """The probabilities, shape (N, K), with one column for each of `classes_`."""
        z = self.decision_function(X)
        if len(self.classes_) == 2:
            return np.column_stack([sigmoid(-z), sigmoid(z)])  # σ(−z) = 1 − σ(z)
        return softmax(z)

    def predict(self, X: Any) -> Array:
        """The most likely class of each row. If two are equally likely, it is the first."""
        return self.classes_[self.predict_proba(X).argmax(axis=1)]

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The accuracy: the fraction of the rows that are predicted correctly."""
        predicted = self.predict(X)
        correct = predicted == as_labels(y, len(predicted), like=self.classes_)
        return float(np.average(correct, weights=as_sample_weight(sample_weight, len(correct))))

    def loss(self, X: Any, y: Any) -> float:
        """The mean log loss, without the penalty: −ln P(the row's own class)."""
        z = self.decision_function(X)
        _, y = class_numbers(as_labels(y, len(z)), self.classes_)
        losses = log_losses(z, y) if len(self.classes_) == 2 else cross_entropies(z, y)
        return float(losses.mean())


class LogisticRegression(LinearClassifier):
    """Finds the weights w and the intercept b with the smallest

        J = the sum of the rows' log losses + ridge·Σwⱼ².

    After `fit`, `classes_` holds the sorted labels. With two classes, `coef_` is w, shape (M,),
    and the score z = wᵀφ(x) + b is the log-odds of the second class. With K > 2 classes, `coef_`
    has shape (K, M) and `intercept_` has shape (K,). `n_iter_` counts the steps of the search,
    and `separated_` says whether the classes are separable.
    """

    def __init__(self, basis: Basis | None = None, *, ridge: float = 0.0) -> None:
        self.basis = basis
        self.ridge = ridge

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Search for the w where ∇J = 0, by Newton's method: change w by −H⁻¹∇J, again and again.

        X has shape (N, D) or (N,), and y holds N labels of any kind. Lesson 04 explains the search.
        """
        X = as_table(X)  # a list, an array or a DataFrame
        basis = fitted_copy(self.basis, X)
        classes, y = class_numbers(y)  # the labels become 0, 1, …
        formulas = (sigmoid, derivatives) if len(classes) == 2 else (softmax, softmax_derivatives)
        # For a large table, H takes a long time to compute, so the search uses an estimate of it.
        solution = maximum_likelihood(formulas, basis, X, y, sample_weight, ridge=self.ridge)
        self.basis_, self.solution_, self.classes_ = basis, solution, classes
        self.coef_, self.intercept_ = solution.w, solution.b
        self.n_iter_, self.separated_ = solution.steps, solution.separated
        if self.separated_:
            warnings.warn(tr(SEPARATION), SeparationWarning, stacklevel=2)
        return self

    summary = inference.summary  # a method that is written in inference.py (lesson 13)


SEPARATION = phrase(
    "Separation: a boundary separates the classes, completely or partly, with no mistake. "
    "So larger weights always fit better. These weights can classify, but their size means "
    "nothing, and the probabilities are too sure. To get a best fit, add a penalty such as "
    "ridge=0.1."
)
