"""The settings of a basis or a model: reading, changing, copying and printing them.

These follow scikit-learn's estimator interface, so that `clone`, `Pipeline` and `GridSearchCV`
work. scikit-learn is imported only when it calls us.
"""

import copy
import inspect
from typing import Any, Self

import numpy as np

from slimeml.languages import tr
from slimeml.numerics.inputs import Array


class NotFittedError(AttributeError, ValueError):
    """Something that `fit` learns was asked for before `fit`."""


class Estimator:
    """A subclass stores each argument of `__init__` unchanged, and checks it in `fit`."""

    kind: str  # "regressor", "classifier" or "transformer"

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The settings by name. With `deep`, also those of a basis inside, as in `basis__count`."""
        settings = {name: getattr(self, name) for name in self._parameters()}
        for name, value in list(settings.items()):
            if deep and isinstance(value, Estimator):
                settings |= {f"{name}__{key}": each for key, each in value.get_params().items()}
        return settings

    def set_params(self, **settings: Any) -> Self:
        """Change settings, for the next `fit`. A basis inside is copied before it is changed."""
        for key in sorted(settings, key=lambda key: "__" in key):  # a new basis before its count
            name, _, inner = key.partition("__")
            holds_estimator = isinstance(getattr(self, name, None), Estimator)
            if name not in self._parameters() or (inner and not holds_estimator):
                known = ", ".join(self.get_params())
                raise ValueError(
                    tr(
                        "{model!r} has no setting {key!r}. Its settings are: {known}.",
                        model=self,
                        key=key,
                        known=known,
                    )
                )
            value = settings[key]
            if inner:
                value = copy.copy(getattr(self, name)).set_params(**{inner: value})
            setattr(self, name, value)
        return self

    def input_names(self) -> list[str]:
        """A name for each column of X: its own, or else x, or x1, x2, … ."""
        D, columns = self.n_features_in_, self.columns_
        names = columns or range(D)
        if all(isinstance(name, int) and 0 <= name < 1000 for name in names):  # only positions
            return ["x"] if D == 1 and columns is None else [f"x{j + 1}" for j in names]
        return [str(name) for name in names]

    @property
    def feature_names_in_(self) -> Array:
        if not (self.columns_ and all(isinstance(name, str) for name in self.columns_)):
            raise AttributeError("feature_names_in_")
        return np.array(self.columns_, dtype=object)

    def __getattr__(self, name: str) -> Any:  # called only for an attribute that is not there
        kind = type(self).__name__
        if _is_learnt(name) and not self.__sklearn_is_fitted__():
            raise NotFittedError(
                tr("This {kind} is not fitted yet: call its fit method first.", kind=kind)
            )
        raise AttributeError(f"{kind} has no attribute {name!r}")

    def __repr__(self) -> str:
        """The call that makes this object, without the settings that have their default value."""
        settings: list[str] = []
        for name, parameter in self._parameters().items():
            value = getattr(self, name, parameter.default)
            if parameter.kind is parameter.VAR_POSITIONAL:
                settings += map(repr, value if isinstance(value, tuple | list) else [value])
            elif np.ndim(value) > 0:
                settings.append(f"{name}=<array of shape {np.shape(value)}>")
            elif value != parameter.default:
                value = value.item() if isinstance(value, np.generic) else value
                settings.append(f"{name}={value!r}")
        return f"{type(self).__name__}({', '.join(settings)})"

    def __sklearn_is_fitted__(self) -> bool:
        return "basis_" in vars(self) or "columns_" in vars(self)

    def __sklearn_clone__(self) -> Self:
        """A copy with the same settings, not fitted."""
        clone, settings = copy.copy(self), self._parameters()
        for name, value in vars(self).items():
            if _is_learnt(name) and name not in settings:
                delattr(clone, name)
            else:
                setattr(clone, name, unfitted_copy(value))
        return clone

    def __sklearn_tags__(self) -> Any:
        from sklearn import utils

        is_model = self.kind != "transformer"
        return utils.Tags(
            estimator_type=self.kind if is_model else None,
            target_tags=utils.TargetTags(required=is_model),
            input_tags=utils.InputTags(sparse=True),
            **{f"{self.kind}_tags": getattr(utils, f"{self.kind.title()}Tags")()},
        )

    def _parameters(self) -> dict[str, inspect.Parameter]:
        return dict(inspect.signature(type(self)).parameters)


def unfitted_copy(model: Any) -> Any:
    """A copy of one of our models, of scikit-learn's, or of anything else."""
    can_clone = hasattr(model, "__sklearn_clone__") and not isinstance(model, type)
    return model.__sklearn_clone__() if can_clone else copy.deepcopy(model)


def _is_learnt(name: str) -> bool:
    return name.endswith("_") and not name.startswith("_")
