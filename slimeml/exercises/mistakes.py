"""Small mistakes in code: each is a wrong form, the right form, and a sentence that names it.

In a form, A to D stand for any expression, V and W for a variable, K and L for a number, F and G
for a function, and `...` for the rest of its arguments. When several edits mend a function, the
first is reported, so the plainest explanations come first.

A sentence quotes the code that a letter stands for as {A}. If two words follow the sentence, they
are its {wrong} and its {right}.
"""

from itertools import permutations, product

from slimeml.languages import phrase

Mistake = tuple[str, str, str, *tuple[str, ...]]


def confused(form: str, *words: str) -> list[Mistake]:
    """Each of the words in the place of each other one."""
    return [
        (form.format(wrong), form.format(right), CONFUSED, wrong, right)
        for wrong, right in permutations(words, 2)
    ]


def either_way(first: str, second: str, message: str) -> list[Mistake]:
    return [(first, second, message), (second, first, message)]


CONFUSED = phrase("`{wrong}` is used where `{right}` is needed.")
BRACKETS = phrase(
    "Brackets are missing or in the wrong place, so the steps are done in the wrong order."
)
ORDER = phrase("`{F}` is applied at the wrong step. Check what belongs inside its brackets.")
POWER = phrase("In Python, `^` is not a power. Write a power with `**`.")
AND = phrase("Python does `&` before it compares. Put brackets around each comparison.")
NOT_CALLED = phrase(
    "A function is used as if it were a number. Call it, with its argument in brackets."
)
NO_BRACKETS = phrase("A method is named but not called. Add brackets to call it, as in `x.mean()`.")
JOIN = phrase("`+` joins lists, but it adds arrays entry by entry. `np.concatenate` joins arrays.")
RANGE = phrase(
    "This `range` goes up by 1 each time. It needs a third argument, the size of its step."
)
OPERATORS = ["+", "-", "*", "/", "**", "@"]

# A step of a calculation, what to say if it is missing, and what to say if it should not be there.
STEPS = [
    ("-A", phrase("A minus sign is missing."), phrase("There is a minus sign too many.")),
    ("~A", phrase("The opposite rows are picked."), phrase("The opposite rows are picked.")),
    ("A.T", phrase("A transpose is missing."), phrase("There is a transpose too many.")),
    ("A ** 2", phrase("A square is missing."), phrase("Something is squared that should not be.")),
    ("sqrt(A)", phrase("A square root is missing."), phrase("There is a square root too many.")),
    ("log(A)", phrase("A logarithm is missing."), phrase("There is a logarithm too many.")),
    ("exp(A)", phrase("An `exp` is missing."), phrase("There is an `exp` too many.")),
    (
        "abs(A)",
        phrase("An absolute value is missing."),
        phrase("An absolute value removes a sign that is needed."),
    ),
    (
        "1 - A",
        phrase("A value p is used where 1 − p is needed."),
        phrase("1 − p is used where p is needed."),
    ),
    (
        "linalg.inv(A)",
        phrase("A matrix inverse is missing."),
        phrase("There is a matrix inverse too many."),
    ),
    (
        "sort(A)",
        phrase("The values are not sorted."),
        phrase("Sorting loses the order of the values."),
    ),
    ("sum(A)", phrase("A sum is missing."), phrase("There is a sum too many.")),
    ("mean(A)", phrase("A mean is missing."), phrase("There is a mean too many.")),
    ("A + 1", phrase("A `+ 1` is missing."), phrase("The `+ 1` makes this off by one.")),
    ("A - 1", phrase("A `- 1` is missing."), phrase("The `- 1` makes this off by one.")),
    ("2 * A", phrase("A factor of 2 is missing."), phrase("There is a factor of 2 too many.")),
    ("A / 2", phrase("A division by 2 is missing."), phrase("There is a division by 2 too many.")),
]

LIKELY: list[Mistake] = [
    ("A ^ B", "A ** B", POWER),
    ("A // B", "A / B", phrase("`//` rounds down to a whole number. Ordinary division is `/`.")),
    *((form, "A", extra) for form, _, extra in STEPS),
    ("abs(A)", "A ** 2", phrase("An absolute value is used where a square is needed.")),
    ("A * K", "A ** K", phrase("`*` multiplies, but a power is needed. Write it with `**`.")),
    ("K ** A", "exp(A)", phrase("A power of {K} is used where a power of e is needed.")),
    *confused("{}(A, ...)", "sum", "mean", "prod"),
    ("A * B", "A @ B", phrase("`*` works entry by entry, but the matrix product `@` is needed.")),
    ("A @ B", "A * B", phrase("`@` is the matrix product, but `*`, entry by entry, is needed.")),
    ("max(A, B)", "maximum(A, B)", phrase("To compare entry by entry, use `np.maximum`.")),
    ("min(A, B)", "minimum(A, B)", phrase("To compare entry by entry, use `np.minimum`.")),
    *confused("{}(A, ...)", "min", "argmin", "max", "argmax"),
    *confused("{}(A, B)", "minimum", "maximum"),
    *confused("{}(A, ...)", "sort", "argsort", "unique"),
    *confused("{}(A, ...)", "std", "var"),
    *confused("{}(A, ...)", "mean", "median"),
    *confused("{}(A, ...)", "mean", "sum", "max", "min"),
    *confused("F(..., {}=A)", "ridge", "lasso"),
    *confused("{}(A, ...)", "zeros", "ones", "eye"),
    *confused("{}(A)", "log", "log10", "log2", "exp"),
    *confused("{}(A)", "sin", "cos"),
    *confused("{}(A)", "column_stack", "vstack", "hstack"),
    ("min(A, B)", "maximum(A, B)", CONFUSED, "min", "max"),
    ("max(A, B)", "minimum(A, B)", CONFUSED, "max", "min"),
    (
        "sum(abs(A))",
        "mean(A ** 2)",
        phrase("This adds absolute values, but the mean square is needed."),
    ),
    (
        "mean(abs(A))",
        "sqrt(mean(A ** 2))",
        phrase("The mean size is not the root of the mean square."),
    ),
    (
        "var(A)",
        "mean(A ** 2)",
        phrase("`var` measures from the mean, but here 0 is the right centre."),
    ),
    ("A ** 2", "sqrt(A)", phrase("A square is used where a square root is needed.")),
    ("sqrt(A)", "A ** 2", phrase("A square root is used where a square is needed.")),
    (
        "1 / A",
        "linalg.inv(A)",
        phrase("`1 /` divides entry by entry. It is not the inverse of a matrix."),
    ),
    (
        "A ** -1",
        "linalg.inv(A)",
        phrase("`** -1` works entry by entry. It does not invert a matrix."),
    ),
    *either_way("F(A, axis=0)", "F(A, axis=1)", phrase("The wrong axis is used.")),
    ("F(A)", "F(A, axis=0)", phrase("An `axis` is missing, so the whole array is taken at once.")),
    ("F(A)", "F(A, axis=1)", phrase("An `axis` is missing, so the whole array is taken at once.")),
    ("F(A, B)", "F(A, B, axis=0)", phrase("An `axis` is missing, so the array is flattened.")),
    ("F(A, axis=B)", "F(A)", phrase("An `axis` is given where the whole array should be taken.")),
    ("F(A, ..., ddof=1)", "F(A, ...)", phrase("`ddof=1` divides by N − 1, but N is needed.")),
    *(
        (
            f"{spread}(A)",
            f"{spread}(A, ddof=1)",
            phrase("This divides by N. For N − 1, give `ddof=1`."),
        )
        for spread in ("std", "var")
    ),
    (
        "len(A)",
        "sum(A)",
        phrase("`len` counts every entry. To count only the True ones, use `np.sum`."),
    ),
    ("ln(A)", "log(A)", phrase("In NumPy, the natural logarithm is `np.log`.")),
    ("len(A)", "A.shape[1]", phrase("The rows are counted where the columns should be.")),
    ("A.shape[1]", "len(A)", phrase("The columns are counted where the rows should be.")),
    ("A.size", "len(A)", phrase("All the entries are counted where only the rows should be.")),
    *confused("A {} B", "<", "<=", ">", ">="),
    *confused("A {} B", "&", "|"),
    (
        "A and B",
        "logical_and(A, B)",
        phrase("`and` takes single values. For arrays, write `(a) & (b)`."),
    ),
    (
        "A or B",
        "logical_or(A, B)",
        phrase("`or` takes single values. For arrays, write `(a) | (b)`."),
    ),
    ("not A", "logical_not(A)", phrase("`not` takes a single value. For an array, write `~`.")),
    (
        "A == B",
        "logical_and(A, B)",
        phrase('`==` is also true where both sides are 0. `&` means "and".'),
    ),
    (
        "A[~B]",
        "delete(A, B, axis=0)",
        phrase("`~` works on True and False, but not on row numbers."),
    ),
    (
        "A.intercept",
        "A.intercept_",
        phrase("The intercept that was learned is `intercept_`, with a `_`."),
    ),
    *(
        (f"A {p} B & C {q} D", f"(A {p} B) & (C {q} D)", AND)
        for p, q in product(["==", "<", ">", ">="], repeat=2)
    ),
    ("A & B == C", "A & (B == C)", AND),
    ("A == B & C", "(A == B) & C", AND),
    *confused("A {} B", "%", "//"),
    *(
        mistake
        for p, q in product(OPERATORS, OPERATORS)
        for mistake in either_way(f"(A {p} B) {q} C", f"A {p} (B {q} C)", BRACKETS)
    ),
    *confused("A {} B", "+", "-"),
    *confused("V {} A", "+=", "-=", "*=", "/="),
    ("A - B", "B - A", phrase("A subtraction is the wrong way round.")),
    ("A / B", "B / A", phrase("A fraction is upside down.")),
    ("A ** B", "B ** A", phrase("The base and the power are swapped.")),
    ("A[B, C]", "A[C, B]", phrase("The row and the column are swapped.")),
    ("F(A, B, ...)", "F(B, A, ...)", phrase("Two arguments are in the wrong order.")),
    ("F(A, B, C, ...)", "F(A, C, B, ...)", phrase("Two arguments are in the wrong order.")),
    *either_way("A[:B]", "A[B:]", phrase("A slice takes the wrong end of the array.")),
    ("A[B:-1]", "A[B:]", phrase("A slice that ends at `-1` leaves out the last entry.")),
    ("A[B:C]", "A[B:B + C]", phrase("A slice ends at a position, but it is given a length.")),
    ("A[B]", "A[B:]", phrase("A colon is missing, so one entry is taken where a slice is needed.")),
    ("A[B]", "A[:B]", phrase("A colon is missing, so one entry is taken where a slice is needed.")),
    ("A[B, C]", "A[B:C]", phrase("A slice needs a colon between its two ends, not a comma.")),
    ("A[:B] + C", "concatenate([A[:B], C])", JOIN),
    ("range(A)", "range(0, A, V)", RANGE),
    ("range(A, B)", "range(A, B, V)", RANGE),
    ("A[B]", "A[:, B]", phrase("A row is taken where a column is needed.")),
    ("A[:, B]", "A[B]", phrase("A column is taken where a row is needed.")),
    *confused("A {} B", "*", "/"),
    ("A", "A()", NO_BRACKETS),
    *(
        (f"A {p} B", kept, message)
        for p in OPERATORS
        for kept, message in [
            ("A", phrase("`{B}` does not belong in the calculation.")),
            ("B", phrase("`{A}` does not belong in the calculation.")),
        ]
    ),
    *confused("A {} B", "+", "*"),
    *(m for p in OPERATORS for m in either_way(f"-A {p} B", f"-(A {p} B)", BRACKETS)),
    (
        "(-A) ** B",
        "-(A ** B)",
        phrase("The minus sign is inside the power, so the square removes it."),
    ),
    *either_way(
        "-F(A)", "F(-A)", phrase("A minus sign is on the wrong side of the function's bracket.")
    ),
    *either_way(
        "F(A, ...) ** 2", "F(A ** 2, ...)", phrase("The square is taken at the wrong step.")
    ),
    *(m for p in OPERATORS for m in either_way(f"F(A, ...) {p} B", f"F(A {p} B, ...)", ORDER)),
    *(m for p in OPERATORS for m in either_way(f"B {p} F(A, ...)", f"F(B {p} A, ...)", ORDER)),
    *(m for p in OPERATORS for m in either_way(f"F(A) {p} F(B)", f"F(A {p} B)", ORDER)),
    *(m for p in "+-" for m in either_way(f"A**2 {p} B**2", f"(A {p} B)**2", BRACKETS)),
    ("F(G(A))", "G(F(A))", phrase("Two functions are applied in the wrong order.")),
    ("A / B", "sum(A) / sum(B)", phrase("The top and the bottom of the fraction each need a sum.")),
    ("V = A", "V = V + A", phrase("`{V}` is replaced each time, but it should be added to.")),
    ("V = A", "V = V * A", phrase("`{V}` is replaced each time, but it should be multiplied.")),
    ("V += A", "V = A", phrase("`{V}` is added to, but it should be replaced.")),
    ("A ** K", "A ** L", phrase("The power {K} is wrong.")),
    ("K", "L", phrase("The number {K} is wrong.")),
    ("V", "V / 2", phrase("`{V}` should be halved.")),
    ("V", "V + 1", phrase("`{V}` is off by one here: it is too small by 1.")),
    ("V", "V - 1", phrase("`{V}` is off by one here: it is too large by 1.")),
    *confused("A {} B", "==", "!="),
    ("A", "A[0]", phrase("Several values are used where only the first is needed.")),
    *(("A", form, missing) for form, missing, _ in STEPS),
    ("V", "W", phrase("`{V}` is used where `{W}` is needed.")),
    ("K", "V", phrase("The fixed number {K} is used where `{V}` is needed.")),
    ("A @ B", "B @ A", phrase("The two sides of a matrix product are in the wrong order.")),
    ("round(A, ...)", "A", phrase("Rounding loses digits that are needed.")),
    ("int(A)", "A", phrase("`int` cuts off the fraction, which is needed.")),
    (
        "F(A, ..., dtype=B)",
        "F(A, ...)",
        phrase("The array's `dtype` cannot hold the values put in it."),
    ),
    ("F(A, ...)", "A", phrase("`{F}` does not belong in the calculation.")),
    ("A[B]", "A", phrase("Only a part of an array is used where all of it is needed.")),
    *confused("A {} B", "-", "/"),
    *confused("A {} B", "-", "*"),
    *confused("A {} B", "*", "**"),
]

UNLIKELY: list[Mistake] = [
    ("F(A, ...)", "G(A, ...)", phrase("`{F}` is used where `{G}` is needed.")),
    ("A", "G(A)", phrase("The step `{G}` is missing.")),
    *(
        (f"(A {p} {inner}) {r} D", f"A {p} ({mended})", BRACKETS)
        for p, q, r in product("*/@", OPERATORS, "+-")
        for inner, mended in [(f"(B {q} C)", f"B {q} (C {r} D)"), (f"B {q} C", f"B {q} C {r} D")]
    ),
    ("V", "V(W)", NOT_CALLED),
    ("A", "pi * A", phrase("A factor of π is missing.")),
    ("A", "2 * pi * A", phrase("A factor of 2π is missing.")),
    ("A", "1 / A", phrase("A value is used where 1 divided by it is needed.")),
    ("A", "sum(A, axis=1)", phrase("A sum along each row is missing.")),
    ("A", "ravel(A)", phrase("A column or a table is used where a plain vector is needed.")),
    ("A", "array(A)", phrase("A list is used where an array is needed.")),
    ("A", "A[::-1]", phrase("The values are in reverse order.")),
    ("A", "sign(A)", phrase("A value is used where only its sign is needed.")),
    ("A", "A > 0", phrase("A score is used where a choice, 0 or 1, is needed.")),
    ("A", "maximum(A, 0)", phrase("A value goes below 0, where it should stop at 0.")),
    ("V", "mean(W)", phrase("`{V}` is used where the mean of `{W}` is needed.")),
    ("A", "A / len(V)", phrase("A division by the number of values is missing.")),
    ("A", "A - mean(A)", phrase("A mean is not subtracted.")),
    ("A", "V", phrase("`{V}` is needed in its place.")),
    ("A", "len(V)", phrase("The length of `{V}` is needed in its place.")),
    ("A", "V * A", phrase("A multiplication by `{V}` is missing.")),
    ("A", "A / V", phrase("A division by `{V}` is missing.")),
    ("A", "A + V", phrase("`{V}` should be added, and it is not.")),
    ("A", "A - V", phrase("`{V}` should be subtracted, and it is not.")),
    ("A", "A / V ** 2", phrase("A division by the square of `{V}` is missing.")),
    ("A", "A * len(V)", phrase("A multiplication by the number of values is missing.")),
    ("A", "V.T @ A", phrase("A matrix product with `{V}` is missing.")),
    ("V", "W[V]", phrase("The position `{V}` is used where the entry `{W}[{V}]` is needed.")),
    ("V", "V[W]", phrase("All of `{V}` is used where only the part at `{W}` is needed.")),
    ("V", "V[~W]", phrase("All of `{V}` is used where the part at `{W}` should be left out.")),
]

SHAPES: list[Mistake] = [
    *(
        (
            wrong,
            "outer(A, B)",
            phrase("The matrix of all products is needed, which `np.outer` makes."),
        )
        for wrong in ("A * B", "A @ B", "dot(A, B)")
    ),
    (
        "A ** 2",
        "outer(A, A)",
        phrase("The matrix of all products is needed, which `np.outer` makes."),
    ),
    ("A", "diag(A)", phrase("A whole matrix is used where only its diagonal is needed.")),
    (
        "A",
        "A[:, None]",
        phrase("A vector is used where a column is needed, as `x[:, None]` makes."),
    ),
]

# These cannot be mended by guessing, but can be made by leaving a piece out of the solution.
OMISSIONS: list[Mistake] = [
    ("A", "A + B", phrase("A term that should be added is missing.")),
    ("B", "A + B", phrase("A term that should be added is missing.")),
    ("A", "A - B", phrase("A term that should be subtracted is missing.")),
    ("A", "A * B", phrase("A factor is missing.")),
    ("B", "A * B", phrase("A factor is missing.")),
    ("B", "A @ B", phrase("A multiplication by a matrix is missing.")),
    ("A", "A @ B", phrase("A multiplication by a matrix is missing.")),
    ("A", "A / B", phrase("A division is missing.")),
    ("A", "A[B]", phrase("A whole array is used where only a part of it is needed.")),
]
