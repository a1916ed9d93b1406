from tests.mxnet.numpy.table import Row, booleans, given, integers, normal, uniform

NAN = float("nan")
WITH_NAN = given([[1, NAN, 3, NAN], [4, 0, 4, 0]])
COUNTS = integers(1, 6, 3, 4)
ROWS = [
    Row("sum", lambda np, x: np.sum(x), normal(2, 3)),
    Row("sum along an axis", lambda np, x: x.sum(axis=-1, keepdims=True), normal(2, 3), edges=False),
    Row("sum along no axis", lambda np, x: np.sum(x, axis=()), normal(2, 3)),
    Row("sum of booleans", lambda np, x: np.sum(x, 0), booleans(4, 3), edges=False),
]


def add(names, suffix, data, keywords=None, **options):
    for name in names.split():
        call = lambda np, x, name=name: getattr(np, name)(x, **keywords or {})  # noqa: E731
        ROWS.append(Row(f"{name} {suffix}".strip(), call, data, **options))


add("prod mean average std var max amax min amin argmax argmin cumsum", "", normal(2, 3))
add("prod mean std var max min", "along two axes", normal(2, 3, 2), {"axis": (2, 0), "keepdims": True})
add("prod mean var max", "along no axis", normal(2, 3), {"axis": ()})
add("prod mean average std max argmax argmin cumsum", "along the second axis", normal(2, 3, 2), {"axis": 1})
add("sum prod mean std var max min argmax cumsum trace", "of integers", COUNTS)
add("prod mean max min argmax argmin cumsum trace", "of booleans", booleans(3, 3))
add("sum prod mean var max cumsum", "of float16", normal(2, 3, dtype="float16"), tol=4e-3)
add("sum prod mean var cumsum", "as float64", normal(2, 3), {"dtype": "float64"})
add("mean", "as integers", COUNTS, {"dtype": "int32", "axis": 1}, edges=False)
add("std var", "unbiased", normal(3, 4), {"axis": 1, "ddof": 1})
add("max min argmax argmin", "with NaN and ties", WITH_NAN, {"axis": 1}, gradient=False)
add("sum prod max min", "from an initial value", normal(2, 3), {"axis": 1, "initial": 0.5})
add("argmax", "keeping the axis", normal(2, 3), {"axis": 1, "keepdims": True})
add("all any", "", normal(2, 3))
add("all any", "along an axis", given([[0, 0], [0, 2], [NAN, 3]]), {"axis": 1, "keepdims": True})
add("all any", "of uint8", integers(0, 2, 4, 2, dtype="uint8"), {"axis": 1})
add("trace", "", normal(3, 4))
add("trace", "off the diagonal", normal(3, 2, 4), {"offset": 1, "axis1": -1, "axis2": 0})
add("percentile", "", normal(3, 4), {"q": 30})
add("percentile", "of integers", COUNTS, {"q": 45.5, "axis": 1})
add("percentile", "with NaN", WITH_NAN, {"q": 10, "axis": 1}, gradient=False)
add("quantile", "along two axes", normal(2, 3, 2), {"q": 0.7, "axis": (0, 2), "keepdims": True})
add("quantile", "at a list", normal(11), {"q": [0, 0.35, 1]}, hybridize=False)

ROWS += [
    Row(
        f"percentile {method}",
        lambda np, x, method=method: np.percentile(x, 40, 1, interpolation=method),
        normal(2, 5),
        expect=lambda np, x, method=method: np.percentile(x, 40, 1, method=method),
    )
    for method in ("lower", "higher", "midpoint", "nearest")
]
ROWS += [
    Row("product", lambda np, x: np.product(x, 1), normal(2, 3), expect=lambda np, x: np.prod(x, 1)),
    Row("prod with a zero", lambda np, x: x.prod(), given([2, 0, 3])),
    Row("sometrue", lambda np, x: np.sometrue(x, 1), booleans(4, 2), expect=lambda np, x: np.any(x, 1)),
    Row("max as a method", lambda np, x: x.max(1, None, True), normal(2, 3)),
    Row("var of a large mean", lambda np, x: np.var(x), given([2**30, 2**30 + 1], "int32")),
    Row("quantile at an array", lambda np, x, q: np.quantile(x, q, 1), normal(2, 4), given([0.2, 0.5, 0.9])),
    Row("average weighted", lambda np, x, w: np.average(x, None, w, True), normal(2, 3), uniform(1, 2, 2, 3)),
    Row("average by a vector", lambda np, x, w: np.average(x, 1, w), normal(2, 3, 2), given([1, 2, 4])),
    Row("average and its weight", lambda np, x, w: np.average(x, 0, w, True), COUNTS, given([1, 2, 4], "int32")),
    Row("average and its count", lambda np, x: np.average(x, 1, returned=True), normal(2, 3)),
]
