"""A small turn-based fight, and simulated logs of it.

A fight lasts up to six rounds. A blow does the striker's attack times a roll of the dice (0.5 to
1.5), less the target's defence. The slime makes one choice for the whole fight:

- attack: it strikes first in each round. Felling the enemy wins 15 coins.
- defend: its defence counts three times, and it picks up a coin in each round it lasts.
- flee: it takes one parting blow and wins nothing.

A slime whose health runs out faints, and pays the healer 10 coins.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from slimeml.languages import tr
from slimeml.numerics.inputs import Table, whole_number

ROUNDS, ENEMY_HEALTH, GUARD, PRIZE, HEALER = 6, 60, 3, 15, 10
RANGES = {
    "enemy_attack": (15, 75),
    "enemy_defence": (0, 40),
    "health": (50, 100),
    "attack": (30, 45),
    "defence": (10, 25),
}
INPUTS = list(RANGES)
CHOICES = ["defend", "attack", "flee"]  # so 0 is defend and 1 is attack

# Separate random streams: whatever the seeds, a tactic is never scored on the fights of a log.
_LOGGED, _FRESH, _DICE = 0, 1, 2


def encounters(n: int = 300, *, seed: int = 0) -> pd.DataFrame:
    """n fresh encounters, each input a whole number drawn evenly from its range."""
    return _encounters(n, np.random.default_rng([seed, _FRESH]))


def fight(encounters: pd.DataFrame, choices: ArrayLike, *, seed: int = 0) -> np.ndarray:
    """The loot from each encounter, given one choice for all or one for each.

    A choice is "defend" (or 0), "attack" (or 1) or "flee". A seed fixes the dice.
    """
    picked = _positions(choices, len(encounters))
    loot = _loot(encounters, np.random.default_rng([seed, _DICE]))
    return loot[np.arange(len(encounters)), picked]


def mean_loot(
    tactic: Callable[[pd.DataFrame], ArrayLike] | str | int, n: int = 2000, *, seed: int = 0
) -> float:
    """Coins per fight over n fresh fights, the same ones for every tactic.

    A tactic is a fixed choice, or a function from encounters to choices such as `model.predict`.
    """
    fresh = encounters(n, seed=seed)
    choices = tactic(fresh.copy()) if callable(tactic) else tactic
    return float(fight(fresh, choices, seed=seed).mean())


def log(n: int = 300, *, seed: int = 0, flee: bool = False) -> pd.DataFrame:
    """n simulated fights, each with the `choice` that paid best on that fight's dice.

    The choice is 1 (attack) or 0 (defend); with `flee` it is "attack", "defend" or "flee".
    A tie goes to defending.
    """
    rng = np.random.default_rng([seed, _LOGGED])
    fights = _encounters(n, rng)
    loot = _loot(fights, rng)
    choice = np.take(CHOICES, loot.argmax(axis=1)) if flee else loot[:, :2].argmax(axis=1)
    return fights.assign(choice=choice)


def bosses(n: int = 600, *, seed: int = 0) -> pd.DataFrame:
    """n simulated enemies, one in twenty a `boss` (1): stronger on average, but not always."""
    n, rng = whole_number("n", n), np.random.default_rng(seed)
    boss = rng.permutation(np.arange(n) % 20 == 0).astype(int)
    size = rng.normal(0, 1, n)  # a big enemy both hits harder and is harder to hurt
    enemy_attack = 38 + 14 * boss + 6 * size + rng.normal(0, 5, n)
    enemy_defence = 22 + 2 * boss + 4 * size + rng.normal(0, 3, n)
    return pd.DataFrame(
        {
            "enemy_attack": enemy_attack.round(1),
            "enemy_defence": enemy_defence.round(1),
            "boss": boss,
        }
    )


def _encounters(n: int, rng: np.random.Generator) -> pd.DataFrame:
    n = whole_number("n", n)
    return pd.DataFrame(
        {name: rng.integers(low, high, n, endpoint=True) for name, (low, high) in RANGES.items()}
    )


def _loot(fights: pd.DataFrame, rng: np.random.Generator) -> np.ndarray:
    """Play each fight three ways with the same dice. Returns (N, 3), in the order of CHOICES."""
    if not set(INPUTS) <= set(getattr(fights, "columns", [])):
        raise ValueError(
            tr("The encounters must be a DataFrame with the columns {inputs}.", inputs=INPUTS)
        )
    inputs = Table(fights[INPUTS], tr("the encounters")).numbers
    enemy_attack, enemy_defence, health, attack, defence = inputs.T
    own_rolls, enemy_rolls = rng.uniform(0.5, 1.5, (2, ROUNDS, len(fights)))

    def rounds_survived(health: ArrayLike, blows: np.ndarray, defence: np.ndarray) -> np.ndarray:
        damage = np.maximum(blows - defence, 0)
        return (damage.cumsum(axis=0) < health).sum(axis=0)

    enemy_lasts = rounds_survived(ENEMY_HEALTH, attack * own_rolls, enemy_defence)
    slime_lasts = rounds_survived(health, enemy_attack * enemy_rolls, defence)
    guard_lasts = rounds_survived(health, enemy_attack * enemy_rolls, GUARD * defence)

    wins = (enemy_lasts < ROUNDS) & (enemy_lasts <= slime_lasts)
    attacking = np.where(wins, PRIZE, -HEALER * (slime_lasts < ROUNDS))
    defending = guard_lasts - HEALER * (guard_lasts < ROUNDS)
    fleeing = -HEALER * (slime_lasts == 0)
    return np.column_stack([defending, attacking, fleeing])


def _positions(choices: ArrayLike, n: int) -> np.ndarray:
    """Each choice's position in CHOICES."""
    known = {0: 0, 1: 1} | {name: position for position, name in enumerate(CHOICES)}
    given = np.ravel(np.asarray(choices, dtype=object))
    if len(given) not in (1, n):
        raise ValueError(
            tr(
                "Give one choice, or one for each of the {n} fights, not {given}.",
                n=n,
                given=len(given),
            )
        )
    for choice in given:
        if choice not in known:
            raise ValueError(
                tr(
                    '{choice!r} is no choice: use "attack" (1), "defend" (0) or "flee".',
                    choice=choice,
                )
            )
    return np.array([known[choice] for choice in given])
