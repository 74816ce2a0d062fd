"""Python's and NumPy's common errors, in words that say what to do."""

import re

from slimeml.exercises.mistakes import NO_BRACKETS, NOT_CALLED, POWER
from slimeml.languages import phrase, tr

# The first pattern that is found in the error explains it. Its fields are the pattern's groups.
# These describe the line that raised the error, so they are false if that line is a library's.
OF_THE_LINE = {
    r"bitwise_xor|for \^": POWER,
    r"name '[A-Za-z0-9_]*ー\w*' is not defined": phrase(
        "Python reads `ー` as a letter. For a minus sign, switch your keyboard to English "
        "(half-width) input, and type `-`."
    ),
    r"name '(?P<name>\w+)' is not defined": phrase(
        "The name `{name}` has no value. Check its spelling. Does it need `np.`, or an `import`?"
    ),
    r"UnboundLocalError.*?'(?P<name>\w+)'": phrase(
        "`{name}` is used before it has a value. Give it a first value, before any loop or `if`."
    ),
    r"NoneType": phrase(
        "A value on this line is `None`. A function with no `return` gives `None`, and so do "
        "methods such as `.sort()` and `.append()`, which change their object instead."
    ),
    r"unsupported operand.*'(?:builtin_function_or_)?method'": NO_BRACKETS,
    r"unsupported operand.*'(?:function|numpy._ArrayFunctionDispatcher)'": NOT_CALLED,
    r"'(?:function|\w*method|numpy\.ufunc|numpy\._Array\w+)' object is not subscriptable": phrase(
        "A function is followed by square brackets. Call it with round brackets."
    ),
    r"'(?P<type>[\w.]+)' object is not callable": phrase(
        "A value of type `{type}` is followed by round brackets, so Python tries to call it. "
        "To multiply, write `*`. To pick an entry, use square brackets."
    ),
    r"module '(?P<module>[\w.]+)' has no attribute '(?P<name>\w+)'": phrase(
        "`{module}` has no `{name}`. Check the name."
    ),
    r"'list' object has no attribute|multiply sequence|concatenate list|operand.*'list'"
    r"|list indices must be integers or slices, not tuple": phrase(
        "A Python list is used as if it were an array. Convert it with `np.array` first."
    ),
    r"'(?P<type>[\w.]+)' object has no attribute '(?P<name>\w+)'": phrase(
        "A value of type `{type}` has no `{name}`. Check the spelling, and the type of the value."
    ),
    r"truth value of an array": phrase(
        "`if`, `and`, `or`, `not`, `min` and `max` need single values, but here they get a "
        "whole array. For arrays, use `np.where`, `&`, `|`, `~`, `np.minimum` and "
        "`np.maximum`."
    ),
    r"index out of range": phrase(
        "That position is past the end of the list. Python counts from 0."
    ),
    r"'(?:int|float|numpy\.\w+\d)' object is not iterable|has no len|len\(\) of unsized": phrase(
        "One number is used as if it were a list. To repeat something n times, use `range(n)`."
    ),
    r"values to unpack|cannot unpack": phrase(
        "The number of names on the left of `=` differs from the number of values on the right."
    ),
    r"ZeroDivisionError": phrase("This line divides by zero."),
    r"unsupported operand(?!.* for @)|not supported between|bad operand type": phrase(
        "An operator on this line does not work with values of these types. Check the type of each "
        "value."
    ),
    r"object is not subscriptable": phrase(
        "Square brackets follow a value that has no numbered entries, such as one number."
    ),
    r"object does not support item assignment": phrase(
        "This line sets an entry of a value that cannot be changed, such as a tuple or one number."
    ),
    r"KeyError": phrase(
        "This line looks for a key, or for a column of a table, that does not exist."
    ),
    r"ModuleNotFoundError|ImportError": phrase(
        "Python cannot find what this line imports. Check the names."
    ),
}

# These describe the values, wherever the error is raised.
OF_THE_VALUES = {
    r"arrays can be converted to Python scalars": phrase(
        "A function for single numbers, such as `math.exp`, `float` or `int`, was given a "
        "whole array. Use NumPy's function, such as `np.exp` or `.astype(int)`."
    ),
    r"broadcast together with shapes (?P<first>\(.*?\)) (?P<second>\(.*?\))": phrase(
        "Arrays of shapes {first} and {second} are combined entry by entry, but their sizes do "
        "not match."
    ),
    r"matmul.*size (?P<rows>\d+) is different from (?P<columns>\d+)": phrase(
        "In a matrix product, the left side has {columns} columns but the right side has "
        "{rows} rows. These must be equal. Check the order of the two sides, and whether one "
        "needs `.T`."
    ),
    r"shapes (?P<first>\(.*?\)) and (?P<second>\(.*?\)) not aligned": phrase(
        "Shapes {first} and {second} do not fit in a matrix product. Check the order of the "
        "two sides, and whether one needs `.T`."
    ),
    r"matmul.*not have enough dimensions|operand type\(s\) for @": phrase(
        "`@` needs an array on each side. To multiply by one number, use `*`."
    ),
    r"must have same number of dimensions": phrase(
        "A vector is joined to a matrix. `np.column_stack` can do that, but `np.hstack` and "
        "`np.concatenate` need the vector as a column of shape (N, 1)."
    ),
    r"concatenation axis.*size (?P<first>\d+).*size (?P<second>\d+)": phrase(
        "Arrays of lengths {first} and {second} are joined side by side. Their lengths must be "
        "equal."
    ),
    r"inhomogeneous|setting an array element with a sequence": phrase(
        "An array is put where one number belongs, or the rows have different lengths."
    ),
    r"Cannot interpret .* as a data type": phrase(
        "A shape is one argument, so it needs its own brackets, as in `np.zeros((N, K))`."
    ),
    r"Field elements must be|array\(\) takes from": phrase(
        "`np.array` takes one list. Put square brackets around all the rows together."
    ),
    r"(?P<function>\w*stack)\(\) takes": phrase(
        "`np.{function}` takes one list of arrays. Put square brackets around them."
    ),
    r"(?P<function>\w+)\(\) missing \d+ required.*?: (?P<argument>.*)": phrase(
        "The call of `{function}` lacks an argument: `{argument}`."
    ),
    r"(?P<function>\w+)\(\) (?:takes|got an unexpected)": phrase(
        "`{function}` is given an argument that it does not take."
    ),
    r"index (?P<position>-?\d+) is out of bounds.*size (?P<length>\d+)": phrase(
        "Position {position} does not exist among {length} entries. Python counts from 0, so "
        "the last position is one less than the length."
    ),
    r"too many indices|invalid index to scalar|AxisError": phrase(
        "This array has fewer axes than the line expects. A vector has only axis 0, and a "
        "single number has none."
    ),
    r"boolean index did not match": phrase(
        "A mask of True and False must be as long as its array."
    ),
    r"'(?:numpy\.)?float\d*' object cannot be interpreted as an integer|indices must be integers"
    r"|are valid indices|arrays used as indices": phrase(
        "A position or a count must be a whole number, and this one is not. Note that `/` "
        "always gives a float, and `//` gives a whole number."
    ),
    r"only integer scalar arrays": phrase(
        "An array is used where one whole number is needed, such as a length, an axis or a "
        "position in a list."
    ),
    r"matrix holds NaN|SVD did not converge": phrase(
        "The data for this fit holds NaN or infinity. Look for a division by zero, or the "
        "logarithm of zero or of a negative number."
    ),
    r"Scaler' object is not|non-iterable \w+Scaler": phrase(
        '`Pipeline` needs a name for each step, as in `("scale", StandardScaler())`. '
        "`make_pipeline` takes the steps themselves, with no names and no list."
    ),
    r"Singular matrix": phrase(
        "The matrix has no inverse, because some of its columns depend on the others. Check "
        "how you build it."
    ),
    r"must be square|at least two-dimensional": phrase(
        "`np.linalg.solve` and `np.linalg.inv` need a square matrix, and this is not one."
    ),
    r"solve1?: .*mismatch": phrase(
        "In `np.linalg.solve(A, c)`, `c` needs one entry for each row of `A`."
    ),
    r"negative integer powers": phrase(
        "NumPy refuses a negative power of an integer. Write `10.0`."
    ),
    r"Cannot cast ufunc": phrase("An array of integers cannot hold fractions. Start from floats."),
    r"same length|Incompatible dimensions|[\dN] rows": phrase(
        "The inputs and the labels have different numbers of rows. Pick the same rows from both."
    ),
    r"cannot reshape": phrase("The new shape must have the same number of entries as the array."),
    r"could not broadcast input": phrase(
        "The values do not have the shape of the place where they are put."
    ),
    r"zero-size array|empty sequence|argument is empty": phrase(
        "An array or a list is empty, so it has no smallest or largest value."
    ),
    r"math domain error|expected a (?:positive|nonnegative) input": phrase(
        "A function is given a number that it cannot take, as in the logarithm of 0 or the square "
        "root of a negative number."
    ),
    r"OverflowError": phrase("A number has become too large for Python."),
    r"RecursionError": phrase("Your function calls itself, and never stops doing so."),
    r"MemoryError": phrase(
        "This line asks for too much memory. Check the shapes of its arrays: a column of shape "
        "(N, 1) with a vector of shape (N,) makes an (N, N) table."
    ),
}
IN_LIBRARY = phrase(
    "It happened inside a function that your line calls. Check the arguments that you give."
)


def explain_error(error: str, in_library: bool) -> str:
    """What the error means, or nothing if it is not a common one."""
    explanations = OF_THE_VALUES if in_library else OF_THE_LINE | OF_THE_VALUES
    for pattern, explanation in explanations.items():
        if found := re.search(pattern, error):
            fields = {name: text.replace("`", "'") for name, text in found.groupdict().items()}
            return tr(explanation, **fields)
    return tr(IN_LIBRARY) if in_library else ""
