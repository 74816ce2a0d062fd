# mypy: allow-untyped-defs
"""Exercises of lesson 04, gradient descent. Solutions are here: try them in the lesson first."""

import numpy as np

from slimeml.exercises import Lesson, curves, right, wrong
from slimeml.languages import tr
from slimeml.losses import log_loss_gradient, mse_gradient

lesson = Lesson()
FLIPPED = "Your step goes up. The gradient points up the slope, so subtract it."


steepest_way = lesson.prediction(
    "The steepest way down",
    "In which direction does the loss go down fastest? Guess, and then turn the arrow.",
    wrong("Straight to the star"),
    right("At 90° to the contour"),
    wrong("Along the contour"),
    seen="The star is in the direction 77°, but the slope is steepest in the direction 23°. Click "
    "the box to see this direction as a green arrow. Along a contour, the loss does not change "
    "at all. The loss changes fastest when you go straight across the contours, and that is "
    "usually not the direction of the star.",
)


def rows(rng, N, D):
    return np.column_stack([rng.normal(0, 1, (N, D)).round(1), np.ones(N)])


def markets(rng):
    yield np.array([1.0, 0.0]), np.array([[1.0, 1.0], [2.0, 1.0]]), np.array([2.0, 5.0]), 0.1
    for N, D, rate in (3, 1, 0.5), (6, 2, 0.02), (20, 4, 0.3):
        yield rng.normal(0, 1, D + 1).round(1), rows(rng, N, D), rng.normal(5, 2, N).round(), rate


@lesson.exercise(
    markets,
    hints=[
        r"`slope` is the gradient $\nabla J$, and `learning_rate` is $\eta$.",
        r"The change is $\eta$ times as long as the gradient. The gradient points up the slope, "
        "but you want to go down. Which sign does the change need?",
    ],
)
def one_step(w, X, y, learning_rate):
    slope = mse_gradient(w, X, y)
    change = -learning_rate * slope
    return w + change


@one_step.slip(FLIPPED)
def _(w, X, y, learning_rate):
    return w + learning_rate * mse_gradient(w, X, y)


@one_step.slip("You subtracted the whole gradient. Multiply it by the learning rate first.")
def _(w, X, y, learning_rate):
    return w - mse_gradient(w, X, y)


@one_step.slip("That is only the change. Add it to `w`, and return the new weights.")
def _(w, X, y, learning_rate):
    return -learning_rate * mse_gradient(w, X, y)


best_rate = lesson.prediction(
    "The best learning rate",
    "Which learning rate gives the smallest MSE after 60 steps?",
    wrong("0.06"),
    right("0.13"),
    wrong("0.16"),
    seen="With 0.06, the slime quickly reaches the floor of the valley, and then moves slowly "
    "along it. With 0.13, it jumps from one side of the valley to the other, but it ends much "
    "nearer to the star. With 0.16, or even 0.15, each jump ends higher than the last one, and "
    "the loss grows for ever. A very small learning rate is bad too: with 0.002, the slime "
    "does not even reach the floor of the valley.",
)


def bowl(curvatures, bottom):
    """The loss ½ Σ h (w − bottom)² and its gradient, described for the verdict."""

    def loss(w):
        return float(np.sum(np.multiply(curvatures, (np.asarray(w) - bottom) ** 2)) / 2)

    def gradient(w):
        return np.multiply(curvatures, np.asarray(w) - bottom)

    loss.__doc__ = tr(
        "a loss with curvatures {curvatures} and its lowest point at {bottom}",
        curvatures=curvatures,
        bottom=bottom,
    )
    gradient.__doc__ = f"w ↦ {curvatures} × (w − {bottom})"
    return loss, gradient


def journeys(rng):
    yield bowl([2], [4])[1], np.array([0.0]), 0.25, 2
    yield bowl([1, 5], [3, -1])[1], np.array([1.0, 1.0]), 0.3, 5
    yield bowl([1, 2, 8], [0, 2, 5])[1], rng.normal(0, 3, 3).round(1), 0.05, 20


def first_weight(ax, yours, right, gradient, start, learning_rate, steps):
    counts = range(1, steps + 1)
    paths = [
        [start[0], *(descent(gradient, start, learning_rate, count)[0] for count in counts)]
        for descent in (yours, right)
    ]
    ax.set(xlabel=tr("steps"), ylabel=tr("first weight"))
    curves(ax, range(steps + 1), *paths)


@lesson.exercise(
    journeys,
    hints=[
        "Begin with `w = start`. Then repeat the step in a loop: `for _ in range(steps)`.",
        "Call `gradient(w)` inside the loop, because the gradient changes after each step.",
    ],
    picture=first_weight,
)
def descend(gradient, start, learning_rate, steps):
    w = start
    for _ in range(steps):
        w = w - learning_rate * gradient(w)
    return w


def walk(gradient, w, learning_rate, steps):
    return descend.scheme.solution(gradient, w, learning_rate, steps)


@descend.slip(FLIPPED)
def _(gradient, start, learning_rate, steps):
    return walk(gradient, start, -learning_rate, steps)


@descend.slip(
    "All your steps use the gradient at `start`. Find the gradient again at each step, with the "
    "newest weights."
)
def _(gradient, start, learning_rate, steps):
    return start - steps * learning_rate * gradient(start)


@descend.slip(
    "That is only one step. Is your `return` inside the loop? Or does each step begin at `start` "
    "again?"
)
def _(gradient, start, learning_rate, steps):
    return walk(gradient, start, learning_rate, 1)


@descend.slip("You need one more step. A loop over `range(steps)` runs exactly `steps` times.")
def _(gradient, start, learning_rate, steps):
    return walk(gradient, start, learning_rate, steps - 1)


which_units = lesson.prediction(
    "Grams or standardised units",
    "Each run takes 20 steps, with a learning rate that is half of its limit. Which run reaches "
    "its star?",
    wrong("Both"),
    wrong("Only grams"),
    right("Only standardised"),
    wrong("Neither"),
    seen="The standardised run reaches its star in one step. The run in grams needs far more than "
    "20 steps, with any safe learning rate. Its intercept $b$ should grow to 15.75, but it stays "
    "smaller than 0.01. Its loss almost stops falling, although its line is still bad.",
)

flat_curve = lesson.question(
    "A flat loss curve",
    "Your features are not standardised. The MSE falls for three steps, and then almost stops "
    "falling, although it is still large. When you double the learning rate, the run diverges. "
    "What should you try?",
    right(
        "Standardise the features, and choose the learning rate again.",
        "The run has reached the floor of a narrow valley, and it moves along the valley very "
        "slowly. The steep sides do not allow a larger learning rate. So change the shape of the "
        "valley.",
    ),
    wrong(
        "Divide the learning rate by 2.",
        "That helps when the loss grows, or jumps up and down. Here the run would only become "
        "slower.",
    ),
    wrong(
        "Start at another place, because the run is in the wrong valley.",
        "The MSE of a linear model is convex, so it has only one valley. The ground still goes "
        "down, but very slowly.",
    ),
)


def landscapes(rng):
    for curvatures in [1, 3], [2000, 800], [0.002, 0.001, 0.003], [400_000, 900_000]:
        yield *bowl(curvatures, [1] * len(curvatures)), rng.uniform(3, 9, len(curvatures)).round()


def too_slow_or_wild(rate, loss, gradient, start):
    if float(rate) <= 0:
        return tr("A learning rate must be positive.")
    with np.errstate(all="ignore"):
        share = loss(walk(gradient, start, float(rate), 50)) / loss(start)
    if not share <= 1:
        return tr("With that learning rate, the run diverges. It is too large for this problem.")
    if share >= 0.01:
        return tr(
            "After 50 steps, {share:.1%} of the loss remains. You need less than 1%.", share=share
        )
    return None


@lesson.exercise(
    landscapes,
    hints=[
        "Try one learning rate: take 50 steps with it, and look at the loss. You can use your "
        "`descend` from exercise 2.",
        "The range is very wide. To get the next learning rate, multiply the last one by a "
        "number such as 2.",
        "Start with the smallest learning rate, and return the first one that is good enough.",
    ],
    judge=too_slow_or_wild,
)
def find_rate(loss, gradient, start):
    for rate in np.geomspace(1e-8, 1e4, 40):  # each about twice the last
        w = start
        for _ in range(50):
            w = w - rate * gradient(w)
        if loss(w) < 0.01 * loss(start):
            break
    return rate


@find_rate.slip(
    "Your function returned nothing. Either `return` is missing, or none of your learning rates "
    "worked. Try every power of ten, and begin each run at the same `start`."
)
def _(loss, gradient, start):
    return None


@find_rate.slip(
    "0.1 is good for some problems, but the limit depends on the curvature. Try many learning "
    "rates."
)
def _(loss, gradient, start):
    return 0.1


@find_rate.slip(
    "The smallest learning rate is safe, but it is too slow. Try larger ones, until the loss "
    "becomes less than 1% of its first value."
)
def _(loss, gradient, start):
    return 1e-8


@find_rate.slip(
    "That is the last learning rate in the range. Stop the search when you find one that works."
)
def _(loss, gradient, start):
    return 1e4


huge_rate = lesson.prediction(
    "A very large learning rate",
    "For bread, a large learning rate made the MSE grow for ever. What does the log loss do "
    r"with $\eta = 300$?",
    wrong("It grows for ever"),
    wrong("It falls very fast"),
    right("It jumps up and down"),
    seen="The loss jumps up and down, but it does not grow for ever. For the MSE, a larger "
    "error gives a larger gradient, so one long jump causes a longer one. For the log loss, each "
    r"error $\sigma_i - y_i$ is between −1 and 1, so the steps cannot become longer and longer. "
    "This means that a bad learning rate is harder to notice. Always draw the loss.",
)

best_batch = lesson.prediction(
    "The best batch size",
    "Each run reads the same number of rows. Which batch size ends with the smallest loss?",
    wrong("$B = 1$"),
    right("$B = 10$"),
    wrong("$B = 300$"),
    seen="With $B = 300$, the path is smooth, but 20 steps are too few. With $B = 1$, the slime "
    "gets near the star quickly, and then jumps around it. Even at the star, each single fight "
    "pulls the weights in its own direction. $B = 10$ is quick and has much less noise, but its "
    "weights also never stop moving.",
)


def logs(rng):
    yield np.zeros(2), np.array([[2.0, 1.0], [-1.0, 1.0]]), np.array([1, 0]), 1.0, 1
    for N, D, rate, size in (4, 1, 0.5, 2), (7, 2, 0.3, 3), (8, 2, 0.2, 20), (25, 5, 0.1, 10):
        yield rng.normal(0, 1, D + 1).round(1), rows(rng, N, D), rng.integers(0, 2, N), rate, size


@lesson.exercise(
    logs,
    hints=[
        "`range(0, len(y), batch_size)` gives the number of the first row of each batch.",
        "`X[first : first + batch_size]` is one batch. Take the same rows from `y`. If the last "
        "batch is smaller, NumPy gives you the rows that remain.",
    ],
)
def one_epoch(w, X, y, learning_rate, batch_size):
    for first in range(0, len(y), batch_size):
        batch = slice(first, first + batch_size)
        w = w - learning_rate * log_loss_gradient(w, X[batch], y[batch])
    return w


def dealt(N, batch_size):
    return np.split(np.arange(N), range(batch_size, N, batch_size))


def step_through(batches, w, X, y, rate):
    """A step for each batch, with the learning rate `rate(batch)`."""
    for batch in batches:
        w = w - rate(batch) * log_loss_gradient(w, X[batch], y[batch])
    return w


@one_epoch.slip(FLIPPED)
def _(w, X, y, learning_rate, batch_size):
    return step_through(dealt(len(y), batch_size), w, X, y, lambda _: -learning_rate)


@one_epoch.slip(
    "You did not use the last batch, which is smaller than the others. Take a step for it too."
)
def _(w, X, y, learning_rate, batch_size):
    whole = dealt(len(y), batch_size)[: len(y) // batch_size]
    return step_through(whole, w, X, y, lambda _: learning_rate)


@one_epoch.slip("Each step uses the sum of the gradients of its rows. Use their mean.")
def _(w, X, y, learning_rate, batch_size):
    batches = dealt(len(y), batch_size)
    return step_through(batches, w, X, y, lambda batch: learning_rate * len(batch))


@one_epoch.slip("`log_loss_gradient` is already a mean. Do not divide by `batch_size` again.")
def _(w, X, y, learning_rate, batch_size):
    return step_through(dealt(len(y), batch_size), w, X, y, lambda _: learning_rate / batch_size)


@one_epoch.slip("`log_loss_gradient` is already a mean. Do not divide by the number of rows again.")
def _(w, X, y, learning_rate, batch_size):
    batches = dealt(len(y), batch_size)
    return step_through(batches, w, X, y, lambda batch: learning_rate / len(batch))


@one_epoch.slip("Each step reads all the rows. Give the gradient only one batch of `X` and `y`.")
def _(w, X, y, learning_rate, batch_size):
    everything = [slice(None) for _ in dealt(len(y), batch_size)]
    return step_through(everything, w, X, y, lambda _: learning_rate)


@one_epoch.slip(
    "You find every gradient at the first `w`. Change the weights after each batch, and use the "
    "new weights for the next batch."
)
def _(w, X, y, learning_rate, batch_size):
    batches = dealt(len(y), batch_size)
    return w - learning_rate * sum(log_loss_gradient(w, X[rows], y[rows]) for rows in batches)


@one_epoch.slip("That is one step on all the rows. Take one step for each batch.")
def _(w, X, y, learning_rate, batch_size):
    return w - learning_rate * log_loss_gradient(w, X, y)


long_training = lesson.prediction(
    "A long training",
    "The training loss falls at every step. What does the validation loss do, from here to step "
    "300?",
    right("It falls, and then rises"),
    wrong("It always falls"),
    wrong("It falls, and then stays flat"),
    seen="The validation loss is smallest at step 21, and then it rises. After that step, the "
    "slime learns rules that are true for its 30 fights only by chance. Its weights keep growing, "
    "so it becomes very sure of these rules. But they are not true for other fights.",
)

which_rows = lesson.question(
    "Choosing when to stop",
    "Another summoner measures the loss on the test set after every step. She keeps the weights "
    "with the smallest test loss, and tells everyone how small it is. What is wrong?",
    wrong(
        "Nothing, because she computed no gradient from the test set.",
        "She used the test set to choose among hundreds of steps. That is also a way to learn "
        "from it, even with no gradient.",
    ),
    wrong(
        "She should keep the weights with the smallest training loss.",
        "Those are usually the last weights. They follow the training data most closely, even "
        "the parts that happened only by chance.",
    ),
    right(
        "The test set chose the weights, so the loss that she reports is probably too small.",
        "She used the test set as a validation set. Her weights won partly because they were "
        "lucky on those rows. A fair exam needs rows that did not help with any choice.",
    ),
)
