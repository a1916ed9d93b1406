from tests.mxnet.numpy.table import Row, booleans, given, integers, normal, uniform

ROWS = []
SPECIAL = given([float("nan"), float("inf"), -float("inf"), 0, 1.5])


def unary(names, data, suffix="", **options):
    for name in names.split():
        ROWS.append(Row(name + suffix, lambda np, x, name=name: getattr(np, name)(x), data, **options))


def binary(names, left, right, number, suffix="", **options):
    for name in names.split():
        ROWS.append(Row(name + suffix, lambda np, x, y, name=name: getattr(np, name)(x, y), left, right, **options))
        if number is not None:
            on_right = lambda np, x, name=name: getattr(np, name)(x, number)  # noqa: E731
            on_left = lambda np, x, name=name: getattr(np, name)(number, x)  # noqa: E731
            ROWS.append(Row(f"{name}{suffix} number on the right", on_right, left, **options))
            ROWS.append(Row(f"{name}{suffix} number on the left", on_left, right, **options))


unary("sin cos arctan sinh cosh tanh arcsinh degrees rad2deg radians deg2rad exp expm1 cbrt", normal(2, 3))
unary("square reciprocal negative sign absolute abs fabs floor ceil trunc fix rint", normal(2, 3))
unary("tan arcsin arccos arctanh", uniform(-0.9, 0.9, 2, 3))
unary("arccosh log log2 log10 log1p sqrt", uniform(1.1, 3, 2, 3))
unary("sqrt exp", integers(1, 9, 4), " of integers", departs="MXNet truncates the result.")
unary("square negative sign absolute bitwise_not invert", integers(-9, 9, 4), " of integers")
unary("invert logical_not absolute", booleans(4), " of booleans")
unary("isnan isinf isposinf isneginf isfinite logical_not", SPECIAL)
unary("rint", given([-1.5, 0.5, 1.5, 2.5]), " of halves", gradient=False)

binary("add subtract multiply true_divide divide maximum minimum hypot arctan2 copysign", normal(2, 3), normal(3), 0.5)
binary("mod remainder power", uniform(2, 5, 2, 3), uniform(0.7, 1.9, 3), 1.3)
binary(
    "equal not_equal greater greater_equal less less_equal", integers(0, 3, 2, 3, dtype="float32"), given([0, 1, 2]), 1
)
binary(
    "add subtract multiply true_divide mod power maximum lcm",
    integers(1, 9, 2, 3),
    integers(1, 4, 3),
    2,
    " of integers",
)
binary("bitwise_and bitwise_or bitwise_xor", integers(0, 99, 2, 3), integers(0, 99, 3), 6)
binary("add multiply bitwise_and bitwise_or bitwise_xor equal", booleans(2, 3), booleans(3), None, " of booleans")
binary(
    "add multiply true_divide maximum greater", normal(2, 3), integers(1, 4, 3, dtype="int64"), None, " of mixed kinds"
)
binary("add multiply", normal(2, 3), normal(dtype="float64"), None, " of mixed floats")
binary("multiply greater", integers(1, 9, 4), booleans(4), 0.5, " with a fraction")
ROWS += [
    Row("ldexp", lambda np, x, y: np.ldexp(x, y), normal(2, 3), normal(3), expect=lambda np, x, y: x * 2**y),
    Row("ldexp number on the right", lambda np, x: np.ldexp(x, 3), normal(3)),
    Row("ldexp number on the left", lambda np, x: np.ldexp(3.0, x), normal(3), expect=lambda np, x: 3 * 2**x),
    Row("less beyond the type", lambda np, x: x < 300, given([10, 200], "uint8")),
    Row("add as Python's operators", lambda np, x, y: (1 - x) * y / 2 + -(x**2) % 3, normal(2, 3), normal(3)),
]
