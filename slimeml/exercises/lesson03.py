# mypy: allow-untyped-defs
"""Exercises of lesson 03, attack or defend. Solutions are here: try them in the lesson first."""

import numpy as np

from slimeml.exercises import Lesson, curves, right, wrong
from slimeml.languages import tr
from slimeml.losses import log_loss, sigmoid

lesson = Lesson()


one_line = lesson.prediction(
    "One straight line",
    "In these 20 fights, a straight line can separate attack from defend. What can a line do "
    "with all 300?",
    wrong("Get all of them right"),
    right("Get most of them right"),
    wrong("Get only half of them right"),
    seen="It is usually better to attack a weak enemy, and to defend against a strong enemy. But "
    "in the middle, the two choices are mixed. The result also depends on the slime's own "
    "strength, and on luck. Two fights that look the same can have different results, so "
    "the slime cannot always be sure.",
)

small_move = lesson.prediction(
    "A small move",
    "You move the boundary from 8 to 7. Which function has a loss that tells you whether this "
    "was a good move?",
    wrong("The step function"),
    right("The sigmoid"),
    wrong("Both"),
    wrong("Neither"),
    seen="The number of mistakes does not change. Click *show all boundaries* to see why: the "
    "loss of the step function looks like stairs. Between its jumps, its derivative is "
    "zero, so it cannot tell you which way to go. The loss of the sigmoid has a slope, and "
    "it tells you that 7 is worse than 8. If you make the sigmoid very steep, it becomes "
    "like the step function.",
)


def scores(rng):
    yield (np.array([-1.0, 0.0, 2.0]),)
    yield (np.array([-30.0, -5.0, 5.0, 30.0]),)
    yield (rng.normal(0, 3, 20),)


def s_curves(ax, yours, right, _):
    z = np.linspace(-4, 4, 80)
    ax.set(xlabel=tr("score z"), ylabel="σ(z)", ylim=(-0.5, 1.5))
    curves(ax, z, yours(z), right(z))


@lesson.exercise(
    scores,
    hints=[
        "`np.exp(a)` works on each number of the array `a`. Which power of $e$ does the "
        "formula need?",
        "The bottom of the fraction is all of $1 + e^{-z}$, so put it in brackets.",
    ],
    picture=s_curves,
)
def squash(z):
    return 1 / (1 + np.exp(-z))


@squash.slip(
    "Your curve goes down from 1 to 0. Use $e^{-z}$, with a minus sign, so that a high "
    "score gives an answer near 1."
)
def _(z):
    return sigmoid(-z)


@squash.slip("Python divides before it adds. Put the whole bottom of the fraction in brackets.")
def _(z):
    return 1 + np.exp(-z)


@squash.slip(
    "That is the step function, which is only 0 or 1. The sigmoid is a smooth curve "
    "between 0 and 1."
)
def _(z):
    return (z > 0).astype(float)


@squash.slip("That is the function tanh, which goes from −1 to 1. The sigmoid goes from 0 to 1.")
def _(z):
    return np.tanh(z)


one_more_point = lesson.question(
    "Reading a weight",
    r"Suppose that one feature has the weight $\ln 2$, which is about 0.69. This feature "
    "grows by 1. What happens to the slime's answer?",
    wrong(
        "The probability $p$ grows by 0.69.",
        "The *score* grows by 0.69. A probability of 0.5 cannot grow so much, because it "
        "cannot be more than 1.",
    ),
    wrong(
        "The probability $p$ doubles.",
        "That is almost true when $p$ is very small. But a probability of 0.6 cannot double. "
        "It becomes 0.75.",
    ),
    right(
        "The odds double.",
        r"The odds are $e^z$, and $e^{z + \ln 2} = 2e^z$. For example, odds of 1 become odds "
        "of 2, and $p$ grows from 1/2 to 2/3.",
    ),
)


steeper = lesson.prediction(
    "A steeper sigmoid",
    "You find the best boundary. Then you move the steepness from its smallest value to its "
    "largest. What does $L$ do?",
    wrong("It always grows"),
    wrong("It does not change"),
    right("It grows, then falls"),
    seen="The largest likelihood is 0.0275. You come close to it with a turn of 46, a shift of 3 "
    "and a steepness of 0.4. A steeper sigmoid makes the blue bars a little taller, but it "
    "pushes the bar of each mistake towards zero. One very small number makes the whole "
    "product very small. So the best slime is sure, but not too sure.",
)


def forecasts(rng):
    """Few fights, so that the likelihood stays well above the checker's tolerance."""
    yield np.array([0.9, 0.2]), np.array([1, 0])
    yield np.array([0.5, 0.75, 0.4]), np.array([0, 1, 1])
    for N in (4, 6):
        yield rng.uniform(0.2, 0.8, N).round(2), np.arange(N) % 2


@lesson.exercise(
    forecasts,
    hints=[
        "First make an array with one number for each fight. That number is $p$ if the label "
        "is 1, and $1 - p$ if the label is 0.",
        "`p**y` is `p` where `y` is 1, and it is 1 where `y` is 0. Multiply it by a similar "
        "array for the fights where `y` is 0.",
    ],
)
def likelihood(p, y):
    return np.prod(p**y * (1 - p) ** (1 - y))


@likelihood.slip(
    "Exchange your two powers. You found the probability of the *wrong* label in every "
    "fight. When the label is 1, the fight must give $p$."
)
def _(p, y):
    return np.prod(p ** (1 - y) * (1 - p) ** y)


@likelihood.slip(
    "You added the probabilities of the fights. Multiply them, to get the probability of "
    "all the labels together."
)
def _(p, y):
    return np.sum(np.where(y, p, 1 - p))


@likelihood.slip(
    "You used only the fights with the label 1. For each fight with the label 0, "
    "multiply by $1 - p$."
)
def _(p, y):
    return np.prod(p**y)


@likelihood.slip(
    "Your product is always 0, so one of its factors is 0. In the formula, $y$ and $1 - y$ are "
    "powers, and not factors. If you use a loop, start the product at 1."
)
def _(p, y):
    return np.prod(p * y * (1 - p) * (1 - y))


@likelihood.slip("Those are the right probabilities. Now multiply them all, to get one number.")
def _(p, y):
    return np.where(y, p, 1 - p)


def weights_and_fights(rng):
    yield np.array([1.0, -1.0]), np.array([[1.0, 1.0], [3.0, 1.0], [0.0, 1.0]]), np.array([0, 1, 0])
    for N, D in (4, 1), (7, 2), (30, 5):
        X = np.column_stack([rng.normal(0, 1, (N, D)).round(1), np.ones(N)])
        yield rng.normal(0, 1, D + 1).round(1), X, rng.integers(0, 2, N)


@lesson.exercise(
    weights_and_fights,
    hints=[
        "Use three steps. Find the scores `X @ w`, then the probabilities, and then the loss "
        "of each fight.",
        r"`np.log` is $\ln$. The loss of one fight is $-\ln p$ if its label is 1, and "
        r"$-\ln(1 - p)$ if its label is 0.",
    ],
)
def mean_log_loss(w, X, y):
    p = sigmoid(X @ w)
    return -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p))


@mean_log_loss.slip("That is the sum over the fights. Divide it by $N$ to get the mean.")
def _(w, X, y):
    return len(y) * log_loss(w, X, y)


@mean_log_loss.slip(
    "Your answer is negative, but the log loss is positive. Put a minus sign in front."
)
def _(w, X, y):
    return -log_loss(w, X, y)


@mean_log_loss.slip(
    r"Exchange $y$ and $1 - y$. Multiply $\ln p$ by $y$, and multiply $\ln(1 - p)$ by "
    "$1 - y$."
)
def _(w, X, y):
    return log_loss(w, X, 1 - y)


@mean_log_loss.slip(
    "You used only the fights with the label 1. Add the term for the fights with the label 0."
)
def _(w, X, y):
    return -np.mean(y * np.log(sigmoid(X @ w)))


@mean_log_loss.slip("You used the logarithm with base 10. Use the natural logarithm, `np.log`.")
def _(w, X, y):
    return log_loss(w, X, y) / np.log(10)


more_health = lesson.prediction(
    "More health",
    "In this fight, the odds grow 1.6 times if you add 10 to the slime's health. How much do "
    "they grow if the enemy is much stronger?",
    wrong("Less than 1.6 times"),
    right("Still 1.6 times"),
    wrong("More than 1.6 times"),
    seen=r"Add 10 to the health. In every fight, this adds $10 \times 0.047$ to the score. So it "
    "always multiplies the odds by $e^{0.47} = 1.6$. In the same way, if the enemy's "
    "defence falls by 10, the odds always grow 14.2 times. The change in the *probability* "
    "is not always the same. It is large near $z = 0$, and very small when the slime is "
    "already sure.",
)

higher_threshold = lesson.prediction(
    "A higher threshold",
    "You raise the threshold from 0.5 to 0.9. Which kind of mistake becomes rarer?",
    right("Bad attacks"),
    wrong("Missed chances"),
    wrong("Both"),
    wrong("Neither"),
    seen="The slime now attacks only when it is very sure. So it makes fewer bad attacks, and it "
    "misses more chances. The boundary moves towards the weak enemies, but it does not "
    "turn, because the weights have not changed. Now drag a fight, or add a new one. Then "
    "the weights change too.",
)


def costs(rng):
    yield 3.0, 1.0
    yield 5.0, 5.0
    yield 0.5, 1.5
    for _ in range(3):
        yield float(rng.integers(1, 20)), float(rng.integers(1, 20))


@lesson.exercise(
    costs,
    hints=[
        "An attack is a mistake with the probability $1 - p$. To get its average cost, "
        "multiply that probability by the cost of the mistake.",
        "If the slime defends, the average cost is `p * missed`. At the threshold, the two "
        "average costs are equal. Solve that equation for `p`.",
    ],
)
def best_threshold(rash, missed):
    # On average, attacking costs (1 − p) × rash, and defending costs p × missed.
    # They are equal when rash = p × (rash + missed).
    return rash / (rash + missed)


@best_threshold.slip(
    "Exchange the two costs. When a bad attack costs more, the slime must be more sure "
    "before it attacks. So the threshold must be higher."
)
def _(rash, missed):
    return missed / (rash + missed)


@best_threshold.slip("That is the threshold for the odds, $p / (1 - p)$. Solve for $p$ itself.")
def _(rash, missed):
    return rash / missed


@best_threshold.slip(
    "That is the threshold for the score $z$. Use the sigmoid to turn it into a probability."
)
def _(rash, missed):
    return np.log(rash / missed)


@best_threshold.slip(
    "You divided one cost by the other. That can be more than 1, so it is not a "
    "probability. Make the two average costs equal, and solve for $p$."
)
def _(rash, missed):
    return missed / rash


perfect_log = lesson.question(
    "A perfect record",
    "Another slime learns from six fights, with no penalty. It gets all six right. For a "
    "new fight, it answers $p = 0.9999$. Should you trust that number?",
    wrong(
        "Yes, because the slime has never been wrong.",
        "A boundary can often separate six fights just by luck. Six fights are far too few "
        "to show that the slime is wrong only once in 10,000 fights.",
    ),
    right(
        "No. The number depends mostly on when the search stopped.",
        "The slime gets all six right, so the fights are separable. A longer search would "
        "give larger weights, and $p$ would be even closer to 1. Add a ridge penalty, or "
        "collect more fights.",
    ),
    wrong(
        "No, but a longer search would make the slime less sure.",
        "The opposite is true. When the fights are separable, the loss keeps falling as the "
        "weights grow. So a longer search makes the slime even more sure.",
    ),
)

coins_per_fight = lesson.prediction(
    "Coins per fight",
    "How many coins per fight will your slime earn, on average?",
    answer=6.11,
    within=1,
    seen="The slime that always defends earns 2.80 coins per fight, and the slime that always "
    "attacks earns 2.39. Your slime earns 6.11, which is more than twice as much. It has "
    "the same two choices as the others, but it has learnt when to use each one.",
)
