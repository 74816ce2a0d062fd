# mypy: allow-untyped-defs
"""Exercises of lesson 02, shops and one-hot codes. Solutions are here: try them first."""

import numpy as np

from slimeml.exercises import Lesson, right, wrong
from slimeml.languages import tr

lesson = Lesson()


cheap_shop = lesson.prediction(
    "A cheaper shop",
    "Shop 1 lowers its prices, and the slime keeps its herbs. What do the residuals of shop 1 do?",
    wrong("They go up"),
    right("They go down"),
    wrong("They do not move"),
    seen="The true prices are now lower than the predictions, so the residuals are negative. "
    "Now move the slider back to 0, and look at the real data. Three of the four residuals "
    "of shop 3 are negative, so shop 3 may be cheap.",
)


def tables(rng):
    """Inputs of shape (N, D), and prices: few enough to work by hand, then larger."""
    yield np.array([[1.0], [2.0], [3.0]]), np.array([4.0, 5.0, 9.0])
    for N, D in (5, 2), (8, 3), (30, 5):
        inputs = rng.uniform(0, 10, (N, D)).round(1)
        yield inputs, (inputs @ rng.normal(0, 2, D) + rng.normal(20, 3, N)).round(1)


def with_ones(inputs):
    return np.column_stack([inputs, np.ones(len(inputs))])


def tables_and_weights(rng):
    for inputs, y in tables(rng):
        yield with_ones(inputs), y, np.array([1, 2, -0.5, 3, 0, -2])[: inputs.shape[1] + 1]


@lesson.exercise(
    tables_and_weights,
    hints=[
        "Start inside the brackets of the formula. Subtract the true prices from the predictions.",
        "That gives a vector of $N$ numbers. Multiply `X.T` by this vector, with `@`. The "
        "result has one number for each weight.",
    ],
)
def sse_gradient(X, y, w):
    predictions = X @ w
    return 2 * X.T @ (predictions - y)


@sse_gradient.slip(
    "Every sign is wrong. The formula with +2 needs the predictions minus the prices."
)
def _(X, y, w):
    return 2 * X.T @ (y - X @ w)


@sse_gradient.slip(
    "That is half of the gradient. The derivative of $r^2$ is $2r$, so multiply by 2."
)
def _(X, y, w):
    return X.T @ (X @ w - y)


@sse_gradient.slip("That is the gradient of the MSE. The SSE is a sum, so do not divide by $N$.")
def _(X, y, w):
    return 2 * X.T @ (X @ w - y) / len(y)


@sse_gradient.slip("`*` only multiplies the entries. Use `@`, which also adds up over the loaves.")
def _(X, y, w):
    return 2 * X.T * (X @ w - y)


@sse_gradient.slip(
    "That is the SSE itself. Return its gradient, which has a number for each weight."
)
def _(X, y, w):
    return np.sum((X @ w - y) ** 2)


@lesson.exercise(
    tables,
    hints=[
        "$X$ is `inputs` with one more column on the right. That column is "
        "`np.ones(len(y))`, and `np.column_stack` can join the two.",
        r"For `np.linalg.solve(A, u)`, the matrix $A$ is $X^\top X$. The vector $\mathbf{u}$ "
        "is the right side of the normal equation.",
    ],
)
def normal_equation(inputs, y):
    X = np.column_stack([inputs, np.ones(len(y))])
    return np.linalg.solve(X.T @ X, X.T @ y)


@normal_equation.slip(
    "Your $X$ has no constant column, so your fit has no intercept. Add a column of ones "
    "at the end."
)
def _(inputs, y):
    return np.linalg.lstsq(inputs, y)[0]


@normal_equation.slip("The numbers are right, but $b$ is first. Put the constant column last.")
def _(inputs, y):
    return np.roll(np.linalg.lstsq(with_ones(inputs), y)[0], 1)


@normal_equation.slip(
    r"That is $X^\top y$, the right side of the equation. You still need to solve the "
    "equation for the weights."
)
def _(inputs, y):
    return with_ones(inputs).T @ y


def shop_numbers(rng):
    yield np.array([2, 1, 2]), 2
    yield np.array([3, 1]), 4
    for N, K in (5, 5), (12, 3), (40, 6):
        yield rng.integers(1, K, N, endpoint=True), K


@lesson.exercise(
    shop_numbers,
    hints=[
        "Start with `np.zeros((len(shops), K))`. Then put one 1 in each row.",
        "The first column has the index 0 in Python, but the first shop has the number 1.",
    ],
)
def one_hot(shops, K):
    codes = np.zeros((len(shops), K))
    for i, number in enumerate(shops):
        codes[i, number - 1] = 1
    return codes


@one_hot.slip("Your columns are for shops 0 to $K - 1$. But the shops have the numbers 1 to $K$.")
def _(shops, K):
    return 1.0 * (shops[:, None] == np.arange(K))


@one_hot.slip(
    "A shop that sold nothing still needs a column, which holds only zeros. Make $K$ columns."
)
def _(shops, K):
    return 1.0 * (shops[:, None] == np.unique(shops))


@one_hot.slip("The largest number in `shops` may be less than $K$. Make $K$ columns.")
def _(shops, K):
    return np.eye(shops.max())[shops - 1]


@one_hot.slip("The last shop has no column. Remember that `range(1, K)` stops at $K - 1$.")
def _(shops, K):
    return 1.0 * (shops[:, None] == np.arange(1, K))


@one_hot.slip(
    "All your rows are the same, but each row needs only one 1, in the column of its own shop. "
    "`codes[:, shops - 1] = 1` makes this mistake, because it sets whole columns. So does one "
    "list that is used for every row, as in `[[0] * K] * N`."
)
def _(shops, K):
    return np.tile(np.isin(np.arange(1, K + 1), shops), (len(shops), 1))


new_numbers = lesson.prediction(
    "New numbers",
    "The town gives the shops new numbers, and the slime learns again. For which code can "
    "the SSE change?",
    right("The ordinal code"),
    wrong("The one-hot code"),
    wrong("Both"),
    wrong("Neither"),
    seen="No price has changed, so the fit should not change. But with the ordinal code, the "
    "SSE is 8.146, 8.108 or 6.729. It depends on which shop gets the middle number. (The "
    "smallest SSE is only luck: the base price of shop 1 is about halfway between the "
    "other two.) With the one-hot code, each shop keeps its base price, and the SSE is "
    "always 6.729.",
)

note_or_lazy = lesson.prediction(
    "The note and the lazy slime",
    "Which has the smaller SSE: the weights in the note, or the lazy slime?",
    wrong("The note"),
    wrong("They are about equal"),
    right("The lazy slime"),
    seen="The SSE of the note is 10035.18, and the SSE of the lazy slime is only 1178.18. The "
    "note predicts 106 coins for the 350 g loaf, which cost 51. Least squares can never be "
    "worse than the lazy slime, because it could choose the same herbs: the mean price for "
    "$b$, and 0 for all other weights. So the weights in the note cannot be a solution.",
)

reading_a_weight = lesson.question(
    "Reading a weight",
    "Suppose that the weights in the note were right: −11.4 for shop 1, 6.75 for shop 2 "
    "and −23.9 for shop 3. Which shop would be the cheapest?",
    wrong(
        "Shop 2, because its weight is the largest.",
        "The slime adds the weight of the shop to the price. So the shop with the largest "
        "weight is the most expensive. The writer of the note made this mistake too.",
    ),
    wrong(
        "Shop 1, because its weight is between the other two.",
        "A weight between the others gives a price between the others. The same loaf would "
        "cost 12.5 coins more at shop 1 than at shop 3.",
    ),
    right(
        "Shop 3, because its weight is the lowest.",
        "The slime adds the weight of the shop to the price, so a lower weight means a "
        "cheaper shop. The note has two mistakes: its numbers are wrong, and it reads them "
        "wrongly.",
    ),
)

negative_shops = lesson.prediction(
    "Negative shop weights",
    "You move $t$ to 20, so the weight of every shop is negative. What happens to the SSE?",
    wrong("It grows a lot"),
    wrong("It grows a little"),
    right("It does not change"),
    wrong("It falls"),
    seen="The weights change, but the predictions and the SSE do not. Each loaf loses $t$ coins "
    "from the weight of its shop, and gets $t$ coins back from the intercept. So its "
    "predicted price stays the same.",
)

more_loaves = lesson.question(
    "More loaves",
    "You get the data of a million more loaves from the same three shops. You keep the "
    "same five columns. What is the rank of $X$ now?",
    right(
        "It is still 4.",
        "In every new row, the three shop columns still add up to the constant column. The "
        "trap comes from our choice of columns, so more data cannot remove it.",
    ),
    wrong(
        "It is 5, because now there is enough data.",
        "A new row would help only if its shop columns did not add up to 1. But every loaf "
        "comes from exactly one shop.",
    ),
    wrong(
        "It depends on the prices.",
        r"The prices are in $\mathbf{y}$. The rank depends only on $X$, which holds the "
        "features.",
    ),
)


def tables_and_ridges(rng):
    for (inputs, y), ridge in zip(tables(rng), [2.0, 0.5, 10.0, 3.0], strict=True):
        yield inputs, y, ridge
    yield np.eye(3)[[0, 0, 1, 2, 2, 2]], np.array([20.0, 22.0, 30.0, 9.0, 12.0, 12.0]), 0.1


def penalised(inputs, y, penalty):
    X = with_ones(inputs)
    return np.linalg.lstsq(X.T @ X + penalty, X.T @ y)[0]


@lesson.exercise(
    tables_and_ridges,
    hints=[
        "Start as in exercise 2. Only the matrix on the left of the equation changes.",
        "`np.eye(n)` is the identity matrix with `n` rows. Its last entry has the index "
        "`[-1, -1]`.",
    ],
)
def ridge_weights(inputs, y, ridge):
    X = np.column_stack([inputs, np.ones(len(y))])
    I0 = np.eye(X.shape[1])
    I0[-1, -1] = 0  # the intercept has no penalty
    return np.linalg.solve(X.T @ X + ridge * I0, X.T @ y)


@ridge_weights.slip(
    "Your penalty includes the intercept, so it pulls the intercept towards 0. The last "
    "entry on the diagonal of $I_0$ must be 0."
)
def _(inputs, y, ridge):
    return penalised(inputs, y, ridge * np.eye(inputs.shape[1] + 1))


@ridge_weights.slip(
    "Your first weight has no penalty. But the intercept is the last weight, so the last "
    "entry on the diagonal of $I_0$ must be 0."
)
def _(inputs, y, ridge):
    return penalised(inputs, y, ridge * np.diag([0] + [1] * inputs.shape[1]))


@ridge_weights.slip(
    r"`X.T @ X + ridge` adds $\lambda$ to every entry. Add it only on the diagonal."
)
def _(inputs, y, ridge):
    return penalised(inputs, y, ridge)


@ridge_weights.slip(
    "Your $X$ has no constant column, so your fit has no intercept. Add a column of ones "
    "at the end."
)
def _(inputs, y, ridge):
    return np.linalg.solve(inputs.T @ inputs + ridge * np.eye(inputs.shape[1]), inputs.T @ y)


tiny_penalty = lesson.prediction(
    "A very small penalty",
    r"With $\lambda = 0$ we are in the trap again. What do the shop weights do when "
    r"$\lambda$ comes close to 0?",
    wrong("They grow without limit"),
    right("They stop changing"),
    wrong("They go back to 0"),
    seen="The weights come close to the dotted lines, and stay there. These lines are the "
    "smallest weights, from way 2. With a very small penalty, the predictions almost do not "
    "change. The penalty only chooses between fits that have the same SSE.",
)

city_codes = lesson.prediction(
    "Two codes in the city",
    "How good is the ordinal code in the leave-one-out exam?",
    wrong("Almost as good as one-hot"),
    wrong("Halfway between the two"),
    right("Almost as bad as no shops"),
    seen="The leave-one-out error is 31.91 with no shops, 30.70 with the ordinal code, and 2.63 "
    "with the one-hot code. The order of the names says nothing about prices, so the "
    "ordinal code helps very little. When the shops really differ and there is enough data, "
    "the one-hot code finds the differences.",
)


def loaves_and_shops(rng):
    yield np.array([1.0, 2.0, 4.0, 1.0, 3.0, 4.0]), np.array([1, 1, 1, 2, 2, 2]), 2
    for N, K in (11, 3), (16, 4), (30, 5):
        grams = rng.choice(np.arange(50.0, 400.0), N, replace=False)
        yield grams, rng.permutation(np.arange(N) % K + 1), K


def shop_columns(shops, K):
    return np.eye(K)[shops - 1]


def fits_separate_lines(answer, grams, shops, K):
    X = np.asarray(answer, dtype=float)
    if X.ndim != 2 or len(X) != len(grams):
        return tr(
            "X needs a row for each of the {N} loaves. Yours has shape {shape}.",
            N=len(grams),
            shape=X.shape,
        )
    for k, own in enumerate(shop_columns(shops, K).T, 1):
        for target, complaint in (
            (own, tr("With your X, shop {k} cannot have its own base price.", k=k)),
            (own * grams, tr("With your X, shop {k} cannot have its own slope.", k=k)),
        ):
            if not np.allclose(X @ np.linalg.lstsq(X, target)[0], target, atol=1e-6):
                return complaint
    if (rank := np.linalg.matrix_rank(X)) < X.shape[1]:
        return tr(
            "That is the trap: X has {columns} columns, but its rank is {rank}.",
            columns=X.shape[1],
            rank=rank,
        )
    if rank > 2 * K:
        return tr(
            "{K} straight lines need only {weights} weights, but your X has {columns} columns.",
            K=K,
            weights=2 * K,
            columns=rank,
        )
    return None


@lesson.exercise(
    loaves_and_shops,
    hints=[
        "$K$ lines have $K$ slopes and $K$ base prices. So how many columns do you need?",
        "Make a column that holds the grams for the loaves of shop 2, and 0 for all other "
        "loaves. The weight of that column is the slope of shop 2.",
        "Multiply each one-hot column by the grams. Keep the one-hot columns too, because "
        "they give the base prices.",
    ],
    judge=fits_separate_lines,
)
def a_line_for_each_shop(grams, shops, K):
    codes = [1.0 * (shops == k) for k in range(1, K + 1)]
    slopes = [own * grams for own in codes]
    return np.column_stack(slopes + codes)  # no constant column: the codes add up to it


@a_line_for_each_shop.slip(
    "All your shops still have the same slope. Each shop needs its own column of grams."
)
def _(grams, shops, K):
    return np.column_stack([grams, shop_columns(shops, K)])


@a_line_for_each_shop.slip(
    "That is the trap again: your shop columns add up to your constant column. Remove "
    "one of these columns."
)
def _(grams, shops, K):
    codes = shop_columns(shops, K)
    return with_ones(np.column_stack([codes * grams[:, None], codes]))


@a_line_for_each_shop.slip("The slopes are right, but all your shops have the same base price.")
def _(grams, shops, K):
    return with_ones(shop_columns(shops, K) * grams[:, None])
