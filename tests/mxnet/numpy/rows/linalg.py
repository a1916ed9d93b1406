import numpy

from tests.mxnet.numpy.table import Input, Row, given, integers, normal

INF = float("inf")
ROWS = []


def regular(*shape, side=None, dtype="float32"):
    """Matrices near a diagonal of distinct values: far from singular, and with real eigenvalues."""

    def make(random, shape):
        size = side or (shape[-1] if shape else 1)
        diagonal = numpy.diag(2.0 * numpy.arange(1, size + 1))
        noise = random.uniform(-0.3, 0.3, shape)
        return noise + diagonal.reshape(shape) if side else noise + diagonal

    return Input(make, shape, dtype)


def add(name, suffix, *inputs, arguments=(), **options):
    call = lambda np, *each: getattr(np.linalg, name)(*each, *arguments)  # noqa: E731
    ROWS.append(Row(f"linalg.{name} {suffix}".strip(), call, *inputs, **{"edges": False, **options}))


def symmetric(x):
    """Some functions read one triangle and have a symmetric gradient, which only a symmetric input can check."""
    return x + x.transpose(0, 2, 1)


def svd_without_signs(factors):
    return [abs(factors[0]), factors[1], abs(factors[2])]


def eigh_without_signs(np, x):
    values, vectors = np.linalg.eigh(symmetric(x))
    return values, np.abs(vectors)


def eig_in_any_order(np, x):
    values, vectors = np.linalg.eig(x)
    return np.sort(values), np.dot(vectors * vectors, values)


add("norm", "", normal(2, 3, 2), edges=True)
add("norm", "of integers", integers(-9, 9, 4))
add("norm", "of float16", given([300, 400], "float16"), tol=1e-3)
add("norm", "keeping all axes", normal(2, 3), arguments=(None, None, True))
for order in None, 0, 1, 2, 3, -1, 0.5, INF, -INF:
    add("norm", f"{order} of a vector", normal(4), arguments=[order])
    add("norm", f"{order} along an axis", normal(2, 3), arguments=[order, -1])
for order in None, "fro", "nuc", 1, -1, 2, -2, INF, -INF:
    add("norm", f"{order} of a matrix", normal(2, 3), arguments=[order])
    add("norm", f"{order} over two axes", normal(2, 3, 4), arguments=[order, (2, 0), order in (1, 2, -INF)])
for name in "inv", "det", "slogdet":
    add(name, "", regular(3, 3))
    add(name, "of a stack", regular(2, 3, 3, dtype="float64"))
    add(name, "of no matrices", regular(0, 2, 2), gradient=False)
    add(name, "of integers", given([[1, 2], [3, 4]], "int32"))
add("slogdet", "of a singular matrix", given([[1, 2], [2, 4]]), gradient=False)
add("solve", "for a vector", regular(3, 3), normal(3))
add("solve", "for a matrix", regular(3, 3), normal(3, 2))
add("solve", "for stacks of matrices", regular(2, 3, 3), normal(1, 3, 2, dtype="float64"))
add("pinv", "", normal(2, 3), edges=True)
add("pinv", "of a stack", normal(2, 4, 2))
add("pinv", "of a deficient matrix", given([[1, 2], [2, 4]]), arguments=[1e-5], gradient=False)
add("pinv", "with a cutoff for each", regular(2, 2, 2), given([0.01, 0.9]), gradient=False)
add("pinv", "of a lower triangle", regular(3, 3), arguments=[1e-6, True], gradient=False)
add("tensorinv", "", regular(2, 2, 4, side=4))
add("tensorinv", "after one axis", regular(4, 2, 2, side=4), arguments=[1])
add("tensorsolve", "", regular(2, 2, 4, side=4), normal(2, 2))
add("tensorsolve", "with moved axes", regular(4, 2, 2, side=4), normal(2, 2), arguments=[(0,)])
add("cholesky", "of a lower triangle", regular(3, 3), gradient=False)
add("eigvalsh", "of an upper triangle", regular(3, 3), arguments=["U"], gradient=False)

BY_NUMPY = {"gradient": False, "hybridize": False}
add("cond", "", regular(2, 3, 3), **BY_NUMPY)
add("matrix_power", "", regular(3, 3), arguments=[-2], **BY_NUMPY)
add("matrix_rank", "", given([[[1, 2], [2, 4]], [[1, 0], [0, 1]]]), **BY_NUMPY)
add("qr", "", normal(3, 2), **BY_NUMPY)

ROWS += [
    Row(
        "linalg.norm inf as text",
        lambda np, x: np.linalg.norm(x, "-inf", 1),
        normal(2, 3),
        expect=lambda np, x: abs(x).min(1),
    ),
    Row(
        "linalg.solve for a stack of vectors",
        lambda np, a, b: np.linalg.solve(a, b),
        regular(3, 3, 3),
        normal(3, 3),
        expect=lambda np, a, b: np.linalg.solve(a, b[..., None])[..., 0],
        edges=False,
    ),
    Row("linalg.cholesky", lambda np, x: np.linalg.cholesky(symmetric(x)), regular(2, 3, 3), edges=False),
    Row("linalg.eigh", eigh_without_signs, regular(2, 3, 3), edges=False),
    Row("linalg.eigvalsh", lambda np, x: np.linalg.eigvalsh(symmetric(x)), regular(2, 3, 3), edges=False),
    Row("linalg.eig", eig_in_any_order, regular(3, 3), edges=False),
    Row("linalg.eigvals", lambda np, x: np.sort(np.linalg.eigvals(x)), regular(2, 3, 3), edges=False),
    Row(
        "linalg.multi_dot",
        lambda np, *each: np.linalg.multi_dot(each),
        normal(2),
        normal(2, 3),
        normal(3, 4),
        **BY_NUMPY,
    ),
    Row("linalg.lstsq", lambda np, a, b: np.linalg.lstsq(a, b, None)[:2], normal(4, 2), normal(4), **BY_NUMPY),
]
ROWS += [
    Row(
        f"linalg.svd of {shape}",
        lambda np, x: svd_without_signs(np.linalg.svd(x)),
        normal(*shape),
        expect=lambda np, x: svd_without_signs(np.linalg.svd(x, full_matrices=False)),
        tol=1e-4,
    )
    for shape in [(2, 2, 3), (3, 2)]
]
