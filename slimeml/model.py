"""What all bases have in common, and what all models have in common.

A basis or a model keeps its settings under their own names, such as `degree`. What it learns in
`fit` gets a name that ends in an underscore, such as `coef_`.
"""

import copy
from typing import Any, ClassVar, Self

import numpy as np

from slimeml.languages import tr
from slimeml.losses import r_squared
from slimeml.numerics import leave_one_out, stable
from slimeml.numerics.design import Solution, all_weights
from slimeml.numerics.display import weights_html
from slimeml.numerics.estimator import Estimator
from slimeml.numerics.inputs import Array, as_table, checked_design
from slimeml.numerics.targets import as_sample_weight, as_targets


class Basis(Estimator):
    """A map from X, shape (N, D), to the design matrix Φ, shape (N, M), without the ones.

    To make a basis of your own, define `features`. Define `learn` too if it needs to look at X.
    """

    kind = "transformer"
    reads_text = False  # if True, `learn` and `features` get a Table in place of an array
    stable_form: ClassVar[type[stable.Form]] = stable.Form
    placed_by = leave_one_out.every_row

    columns_: list[Any] | None  # the names of the columns of X
    n_features_in_: int  # D
    n_features_out_: int  # M

    def learn(self, X: Any) -> None:
        """Learn from the training inputs, shape (N, D), whatever `features` needs."""

    def features(self, X: Any) -> Array:
        """The formula: it makes Φ, shape (N, M), from X, shape (N, D)."""
        raise NotImplementedError(f"{type(self).__name__} must define features(self, X).")

    def column_names(self, inputs: list[str]) -> list[str]:
        """A name for each column of Φ, given a name for each column of X."""
        return [f"φ{j + 1}" for j in range(self.n_features_out_)]

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn from X. y is not used: it is here because scikit-learn passes it."""
        table, new = as_table(X), copy.copy(self)  # if X is refused, this basis stays as it was
        new.columns_, new.n_features_in_ = table.names, table.cells.shape[1]
        new.learn(table if self.reads_text else table.numbers)
        with np.errstate(all="ignore"):
            first_row = new.features(table.first_row() if self.reads_text else table.numbers[:1])
        new.n_features_out_ = np.size(first_row)
        vars(self).update(vars(new))
        return self

    def transform(self, X: Any) -> Array:
        """The design matrix Φ, shape (N, M)."""
        return checked_design(self, self.features, X)

    def fit_transform(self, X: Any, y: Any = None) -> Array:
        return self.fit(X).transform(X)

    @property
    def names_(self) -> list[str]:
        """A name for each column of Φ."""
        return self.get_feature_names_out().tolist()

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """`names_`, as scikit-learn asks for them."""
        inputs = self.input_names() if input_features is None else list(input_features)
        return np.array(self.column_names(inputs), dtype=object)

    def __init_subclass__(cls) -> None:
        """A subclass with a new formula cannot use its parent's column names or shortcuts."""
        if "placed_by" not in vars(cls):  # any new method may change how the rows place it
            cls.placed_by = Basis.placed_by
        parent = next(base for base in cls.__mro__[1:] if issubclass(base, Basis))
        formula = ["learn", "features", "transform"]
        if any(getattr(cls, name) is not getattr(parent, name) for name in formula):
            for name in {"column_names", "stable_form"} - set(vars(cls)):
                setattr(cls, name, getattr(Basis, name))


class Identity(Basis):
    """φ(x) = x: the basis of a model that was given none."""

    stable_form = stable.Inputs
    placed_by = leave_one_out.no_row

    def features(self, X: Array) -> Array:
        return X.copy()

    def column_names(self, inputs: list[str]) -> list[str]:
        return inputs


def fitted_copy(basis: Basis | None, X: Any) -> Basis:
    """A copy of the basis, fitted to X. So one basis can serve several models."""
    if basis is None:
        return Identity().fit(X)
    if not isinstance(basis, Basis):
        raise TypeError(
            tr("The basis must be one such as Polynomial(3), or None, not {basis!r}.", basis=basis)
        )
    return copy.deepcopy(basis).fit(X)


class Model(Estimator):
    """A fitted model has its own copy of the basis, and the `solution_` that a solver found."""

    basis_: Basis
    solution_: Solution

    @property
    def columns_(self) -> list[Any] | None:
        return self.basis_.columns_

    @property
    def n_features_in_(self) -> int:
        return self.basis_.n_features_in_

    def weight_names(self) -> list[str]:
        """A name for each weight, and then "intercept". With K > 2 classes, K such lists in one."""
        names = [*self.basis_.names_, "intercept"]
        if np.ndim(self.coef_) == 1:
            return names
        return [f"{label}: {name}" for label in self.classes_ for name in names]

    def _repr_html_(self) -> str | None:
        """In a notebook, a fitted model shows its weights."""
        if not hasattr(self, "solution_"):
            return None
        return weights_html(repr(self), self.weight_names(), all_weights(self).ravel().tolist())

    def __repr__(self) -> str:
        remarks = self.solution_.remarks() if hasattr(self, "solution_") else []
        return "  # ".join([super().__repr__(), *remarks])


class Regressor(Model):
    """A model that predicts a number."""

    kind = "regressor"

    def loss(self, X: Any, y: Any) -> float:
        """The MSE, without any penalty."""
        predictions = self.predict(X)
        return float(np.mean((as_targets(y, len(predictions)) - predictions) ** 2))

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """R² = 1 − SSE / Σ(yᵢ − ȳ)²."""
        predictions = self.predict(X)
        N = len(predictions)
        return r_squared(as_targets(y, N), predictions, as_sample_weight(sample_weight, N))
