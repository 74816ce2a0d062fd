"""# Week 2: Shops and fights

This week the slime works in the market in the morning, and in the dungeon in the afternoon. This
homework uses lessons 02 and 03, and takes about 80 minutes.

Arrays are NumPy arrays, and their positions count from 0. Do not round your results.
"""

import numpy as np

from slimeml.homework import Homework

homework = Homework()


def shop_weights(rng):
    yield np.array([2.5]), 14.0, 1
    yield np.array([0.0, 1.5, -2.0]), 16.0, 1
    for K, shop in (2, 2), (3, 2), (4, 3), (7, 7), (9, 2):
        yield rng.normal(0, 3, K).round(2), round(rng.uniform(5, 25), 2), shop


@homework.exercise(
    shop_weights,
    points=2,
    title="Compared with my shop",
    statement=r"""
    A slime has learnt a weight $c_k$ for each of $K$ shops, and an intercept $b$. The shops have
    the numbers 1 to $K$. The array `c` has the shape $(K,)$, and starts with the weight of shop 1.

    You always buy at the shop with the number `shop`, so you want to compare every shop with that
    one. Find new weights and a new intercept, so that your shop has the weight 0 and no prediction
    changes. The price per gram stays the same. Return the array of all $K$ new weights, and then
    the new intercept.

    **Example.** Let $c = (1, 4, 2)$ and $b = 10$, so the base prices are 11, 14 and 12. Your shop
    is shop 2. Return `([-3.0, 0.0, -2.0], 14.0)`, which gives the same base prices.
    """,
    examples=[(np.array([1.0, 4.0, 2.0]), 10.0, 2), (np.array([-0.5, 0.5]), 16.0, 1)],
)
def compare_with_shop(c, b, shop):
    return c - c[shop - 1], b + c[shop - 1]


@compare_with_shop.slip("You kept the old intercept, so every prediction has changed.")
def _(c, b, shop):
    return c - c[shop - 1], b


@compare_with_shop.slip("Your weights are right, but you moved the intercept the wrong way.")
def _(c, b, shop):
    return c - c[shop - 1], b - c[shop - 1]


@compare_with_shop.slip("You compared every shop with shop 1, and did not use `shop`.")
def _(c, b, shop):
    return c - c[0], b + c[0]


@compare_with_shop.slip(
    "You changed the weight of only one shop. The base prices of the other shops have changed."
)
def _(c, b, shop):
    return np.where(np.arange(len(c)) == shop - 1, 0, c), b + c[shop - 1]


def records_and_costs(rng):
    yield np.array([0.5, 0.75]), np.array([0, 1]), np.array([0.25, 0.5, 0.625]), 2, 1
    yield np.array([0.25, 0.5, 0.75]), np.array([1, 1, 1]), np.array([0.5]), 7, 3
    for N, rash, missed in (10, 3, 1), (25, 10, 2), (40, 3, 15), (60, 2, 3), (120, 8, 5):
        p = rng.integers(1, 16, N) / 16
        yield p, (rng.random(N) < p).astype(int), np.arange(9) / 8, rash, missed


@homework.exercise(
    records_and_costs,
    points=4,
    title="The cheapest threshold",
    statement=r"""
    You are not sure that the slime's probabilities are correct, so you choose its threshold by
    trying several. For each of $N$ old fights, `p` holds the slime's probability that it is better
    to attack. The label in `y` is 1 if it was better to attack, and 0 if it was better to defend.

    The slime attacks when its probability is *larger* than the threshold. If the two are equal, it
    defends. Each bad attack costs `rash` coins, each missed chance costs `missed` coins, and a
    right choice costs nothing.

    The array `thresholds` holds the thresholds to try, from the smallest to the largest. Return
    the threshold with the smallest total cost, and then that total cost. If several thresholds
    have that cost, take the smallest of them.

    **Example.** Let `p` be $(0.2, 0.4, 0.6, 0.9)$ and `y` be $(0, 1, 0, 1)$. A bad attack costs 5,
    and a missed chance costs 2. The thresholds 0.3, 0.5 and 0.7 cost 5, 7 and 2 coins. Return
    `(0.7, 2)`.
    """,
    examples=[
        (np.array([0.2, 0.4, 0.6, 0.9]), np.array([0, 1, 0, 1]), np.array([0.3, 0.5, 0.7]), 5, 2),
        (np.array([0.1, 0.3, 0.8]), np.array([1, 0, 1]), np.array([0.0, 0.3, 0.5]), 4, 3),
    ],
)
def cheapest_threshold(p, y, thresholds, rash, missed):
    costs = [
        rash * np.sum((p > threshold) & (y == 0)) + missed * np.sum((p <= threshold) & (y == 1))
        for threshold in thresholds
    ]
    return thresholds[np.argmin(costs)], min(costs)


def total_costs(attacks, y, rash, missed):
    """The total cost of each row of choices."""
    return rash * np.sum(attacks & (y == 0), axis=1) + missed * np.sum(~attacks & (y == 1), axis=1)


@cheapest_threshold.slip(
    "You exchanged the two costs. Which mistake is a bad attack, and which is a missed chance?"
)
def _(p, y, thresholds, rash, missed):
    costs = total_costs(p > thresholds[:, None], y, missed, rash)
    return thresholds[costs.argmin()], costs.min()


@cheapest_threshold.slip("Your slime attacks when its probability is equal to the threshold.")
def _(p, y, thresholds, rash, missed):
    costs = total_costs(p >= thresholds[:, None], y, rash, missed)
    return thresholds[costs.argmin()], costs.min()


@cheapest_threshold.slip("When several thresholds are cheapest, you take the largest of them.")
def _(p, y, thresholds, rash, missed):
    costs = total_costs(p > thresholds[:, None], y, rash, missed)
    return thresholds[costs == costs.min()][-1], costs.min()


@cheapest_threshold.slip("You returned the position of the threshold, and not the threshold.")
def _(p, y, thresholds, rash, missed):
    costs = total_costs(p > thresholds[:, None], y, rash, missed)
    return costs.argmin(), costs.min()


def fights_and_wishes(rng):
    yield np.array([0.25, -5.0]), np.array([12.0]), 0, 0.5
    for D, d, p in (1, 0, 0.7), (2, 1, 0.9), (3, 0, 0.2), (5, 2, 0.99), (5, 4, 0.6):
        w = rng.choice([-1, 1], D + 1) * rng.uniform(0.05, 0.5, D + 1).round(2)
        yield w, rng.uniform(5, 40, D).round(), d, p


@homework.exercise(
    fights_and_wishes,
    points=5,
    title="How strong must the slime be?",
    statement=r"""
    The slime does not want to attack the enemy at the gate. You can change one feature of the
    fight, for example with a potion that gives health. What value must that feature have?

    The slime uses logistic regression. The array `w` has the shape $(D + 1,)$, with the intercept
    last. The array `x` has the shape $(D,)$. It holds the features of the fight, with no constant 1
    at the end. You may change only `x[d]`, and its weight `w[d]` is not 0.

    Return the new value of that feature, at which the slime's probability is exactly `p`. The
    number `p` is between 0 and 1, and is never exactly 0 or 1. Your result may be negative. Find a
    formula on paper first.

    **Example.** Let $\mathbf{w} = (2, -1, -3)$ and $\mathbf{x} = (1, 5)$, so the score is −6. You
    want $p = 0.5$, and `d` is 0. With the features $(4, 5)$, the score is 0 and the probability is
    0.5. Return `4.0`.
    """,
    examples=[
        (np.array([2.0, -1.0, -3.0]), np.array([1.0, 5.0]), 0, 0.5),
        (np.array([0.1, -0.5, 1.0]), np.array([30.0, 12.0]), 1, 0.75),
    ],
)
def value_needed(w, x, d, p):
    score = w[:-1] @ x + w[-1]
    return x[d] + (np.log(p / (1 - p)) - score) / w[d]


@value_needed.slip("That is how much the feature must change. The problem asks for its new value.")
def _(w, x, d, p):
    return (np.log(p / (1 - p)) - w[:-1] @ x - w[-1]) / w[d]


@value_needed.slip("You made the score equal to `p`. A score is not a probability.")
def _(w, x, d, p):
    return x[d] + (p - w[:-1] @ x - w[-1]) / w[d]


@value_needed.slip("Your score has no intercept.")
def _(w, x, d, p):
    return x[d] + (np.log(p / (1 - p)) - w[:-1] @ x) / w[d]


@value_needed.slip("With your value, `p` is the probability that it is better to *defend*.")
def _(w, x, d, p):
    return x[d] + (np.log((1 - p) / p) - w[:-1] @ x - w[-1]) / w[d]


@value_needed.slip("You found the decision boundary. That is right only when `p` is 0.5.")
def _(w, x, d, p):
    return x[d] - (w[:-1] @ x + w[-1]) / w[d]


def new_towns(rng):
    for N, D, ridge in (4, 1, 3.0), (2, 3, 0.5), (5, 2, 4.0), (8, 2, 10.0), (30, 4, 25.0):
        inputs = rng.uniform(0, 5, (N, D)).round(1)
        y = (inputs @ rng.normal(0, 2, D) + rng.normal(15, 1, N)).round(1)
        yield inputs, y, rng.normal(1, 2, D).round(1), ridge
    shops = np.eye(3)[[0, 1, 2, 0, 1, 0]]
    yield shops, rng.normal(20, 3, 6).round(1), np.array([1.0, -2.0, 0.5]), 2.0


@homework.exercise(
    new_towns,
    points=6,
    title="A slime that remembers",
    statement=r"""
    You move to a new town, where you have seen only a few loaves. The slime should learn from
    them, but it should not forget its old weights $u_1, \dots, u_D$. So you make it hurt when a
    weight is far from its old value:

    $$J = \sum_{i=1}^{N} \bigl(y_i - f(\mathbf{x}_i)\bigr)^2
    + \lambda \sum_{d=1}^{D} (w_d - u_d)^2.$$

    The model is $f(\mathbf{x}) = w_1x_1 + \dots + w_Dx_D + b$, and the intercept $b$ has no
    penalty. The array `inputs` has the shape $(N, D)$, and has no constant column. The prices `y`
    have the shape $(N,)$, and the old weights `old` have the shape $(D,)$. The number `ridge` is
    $\lambda$, which is larger than 0. There may be fewer loaves than features.

    On paper, find the gradient of $J$, and set it to zero. Return the $D + 1$ numbers that make $J$
    smallest, in one array, with the intercept last.

    **Example.** Two loaves have one feature, with the values −1 and 1. They cost 4 and 6 coins, so
    least squares would choose the slope 1. The old weight is 3, and $\lambda = 2$. The best
    intercept is 5, and then $J = 2(w - 1)^2 + 2(w - 3)^2$. Return `[2.0, 5.0]`.
    """,
    examples=[
        (np.array([[-1.0], [1.0]]), np.array([4.0, 6.0]), np.array([3.0]), 2.0),
        (
            np.array([[1.0, 0.0], [2.0, 1.0], [3.0, 0.0]]),
            np.array([12.0, 17.0, 16.0]),
            np.array([1.0, -1.0]),
            1.0,
        ),
    ],
)
def remembering_weights(inputs, y, old, ridge):
    X = np.column_stack([inputs, np.ones(len(y))])
    I0 = np.diag(np.append(np.ones(len(old)), 0))
    return np.linalg.solve(X.T @ X + ridge * I0, X.T @ y + ridge * np.append(old, 0))


def penalised(inputs, y, ridge, pull, on_intercept=0):
    """Solve ridge's normal equation, with `pull` added to its right side."""
    X = np.column_stack([inputs, np.ones(len(y))])
    penalty = ridge * np.diag(np.append(np.ones(len(pull)), on_intercept))
    return np.linalg.solve(X.T @ X + penalty, X.T @ y + np.append(pull, 0))


@remembering_weights.slip(
    "That is ordinary ridge regression. It pulls the weights towards 0, and forgets the old ones."
)
def _(inputs, y, old, ridge):
    return penalised(inputs, y, ridge, 0 * old)


@remembering_weights.slip("Your intercept has a penalty too, which pulls it towards 0.")
def _(inputs, y, old, ridge):
    return penalised(inputs, y, ridge, ridge * old, on_intercept=1)


@remembering_weights.slip(
    "A sign is wrong. Your penalty pulls each weight towards the opposite of its old value."
)
def _(inputs, y, old, ridge):
    return penalised(inputs, y, ridge, -ridge * old)


@remembering_weights.slip(
    r"Your result is right only when $\lambda = 1$. A term of your gradient has no $\lambda$."
)
def _(inputs, y, old, ridge):
    return penalised(inputs, y, ridge, old)


homework.written(
    "The seller of swords",
    """
    A slime uses logistic regression to decide whether it is better to attack. One feature is 1 if
    the slime has a sword, and 0 if it does not. Its weight is 0.7. Another feature is the slime's
    health, which goes from 20 to 120 in the record. Its weight is 0.02. Here are the slime's
    probabilities for three enemies.

    | enemy | without a sword | with a sword |
    |:--|--:|--:|
    | troll | 0.12 | 0.22 |
    | goblin | 0.50 | 0.67 |
    | rat | 0.88 | 0.94 |

    A seller of swords says two things. First: "$e^{0.7}$ is about 2, so a sword doubles the
    probability." Second: "The sword's weight is 35 times the weight of health, so health hardly
    matters." Explain what is wrong with each claim, and use the numbers. Why does the sword change
    the probability most for the goblin? Write four to six sentences.
    """,
    points=3,
    guide="""
    Give one point for each of these.

    - A sword doubles the odds, and not the probability. For the goblin, the odds go from 1 to
      about 2, and the probability goes from 0.50 to 0.67. Any row of the table is enough.
    - A weight depends on the unit of its feature. A sword adds as much to the score as 35 points of
      health. Over its whole range, health changes the score by 2, which is more than 0.7.
    - The score always grows by the same amount, but the sigmoid is steepest where the probability
      is 0.5. It is flatter where the slime is already sure.
    """,
)
