from tests.mxnet.numpy.table import Row, booleans, given, integers, normal, uniform

NAN = float("nan")
REPEATS = integers(0, 4, 9)
ROWS_WITH_REPEATS = given([[2, 1], [0, 5], [2, 1], [0, 3], [2, 0]])

ROWS = [
    Row("sort", lambda np, x: np.sort(x), normal(2, 4)),
    Row("sort flattened", lambda np, x: np.sort(x, None), normal(2, 3)),
    Row("sort of integers", lambda np, x: np.sort(x, 0), integers(-9, 9, 4, 2, dtype="int64")),
    Row("sort with NaN", lambda np, x: np.sort(x), given([2, NAN, float("inf"), -1]), gradient=False),
    Row("argsort", lambda np, x: np.argsort(x, 1), normal(2, 4)),
    Row("argsort flattened", lambda np, x: x.argsort(None), normal(2, 3)),
    Row("argsort with ties", lambda np, x: np.argsort(x, kind="stable"), integers(0, 3, 40), edges=False),
    Row("unique", lambda np, x: np.unique(x), normal(2, 3)),
    Row("unique with everything", lambda np, x: np.unique(x, True, True, True), REPEATS, edges=False),
    Row("unique with counts", lambda np, x: np.unique(x, return_counts=True), integers(0, 3, 2, 4)),
    Row("unique of booleans", lambda np, x: np.unique(x, True), booleans(6)),
    Row(
        "unique with NaN",
        lambda np, x: np.unique(x, True, True, True),
        given([NAN, 2, NAN, float("inf"), 2]),
        gradient=False,
    ),
    Row("unique rows", lambda np, x: np.unique(x, True, False, True, 0), ROWS_WITH_REPEATS, gradient=False),
    Row("unique columns", lambda np, x: np.unique(x, axis=1), integers(0, 2, 2, 7)),
    Row("bincount", lambda np, x: np.bincount(x), REPEATS),
    Row("bincount padded", lambda np, x: np.bincount(x, minlength=7), integers(0, 4, 9, dtype="int64")),
    Row("bincount weighted", lambda np, x, w: np.bincount(x, w), REPEATS, normal(9)),
    Row("histogram", lambda np, x: np.histogram(x, 4, (-1, 1)), normal(3, 4), gradient=False),
    Row("histogram over the data's range", lambda np, x: np.histogram(x, 3), normal(3, 4), gradient=False),
    Row("histogram of integers", lambda np, x: np.histogram(x, 4, (0, 3)), REPEATS),
    Row(
        "histogram with edges",
        lambda np, x, edges: np.histogram(x, edges),
        given([0, 1, 1, 2.5, 4, 5, -1]),
        given([0, 1, 4]),
        gradient=False,
    ),
    Row("histogram weighted", lambda np, x, w: np.histogram(x, 2, (0, 2), weights=w), REPEATS, normal(9)),
    Row(
        "histogram as a density",
        lambda np, x, edges, w: np.histogram(x, edges, weights=w, density=True),
        REPEATS,
        given([0, 1, 4], "int32"),
        uniform(1, 2, 9),
    ),
    Row("histogram by a rule", lambda np, x: np.histogram(x, "sturges"), normal(9), gradient=False, hybridize=False),
]
