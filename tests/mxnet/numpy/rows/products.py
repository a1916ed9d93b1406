from tests.mxnet.numpy.table import Row, booleans, given, integers, normal

ROWS = []


def add(name, suffix, *inputs, arguments=(), **options):
    ROWS.append(Row(f"{name} {suffix}", lambda np, a, b: getattr(np, name)(a, b, *arguments), *inputs, **options))


def einsum(subscripts, *inputs, **keywords):
    ROWS.append(Row(f"einsum {subscripts}", lambda np, *each: np.einsum(subscripts, *each, **keywords), *inputs))


for name in "dot", "matmul":
    add(name, "of matrices", normal(2, 3), normal(3, 4))
    add(name, "of vectors", normal(3), normal(3))
    add(name, "of a stack and a vector", normal(2, 2, 3), normal(3))
    add(name, "of a vector and a stack", normal(3), normal(2, 3, 2))
    add(name, "of stacks", normal(2, 1, 2, 3), normal(2, 3, 2))
    add(name, "of integers", integers(-9, 9, 2, 3), integers(-9, 9, 3, 2))
    add(name, "of large integers", given([[2**40 + 1, 1]], "int64"), given([3, 5], "int64"), tol=0)
    add(name, "of booleans", booleans(3, 2), booleans(2, 3))
    add(name, "of float16", normal(2, 3, dtype="float16"), normal(3, 2, dtype="float16"), tol=2e-3)
    add(name, "of mixed kinds", integers(-9, 9, 2, 3), normal(3, 2))
    add(name, "of mixed floats", normal(2, 3), normal(3, 2, dtype="float64"))
add("dot", "of an element and a matrix", normal(), normal(2, 3))
add("tensordot", "over two axes", normal(2, 3, 2), normal(3, 2, 2))
add("tensordot", "over no axis", normal(2), normal(3, 2), arguments=[0])
add("tensordot", "over named axes", normal(2, 3, 4), normal(4, 2, 2), arguments=[([-1, 0], [0, 1])])
add("tensordot", "of integers", integers(-9, 9, 3, 2), integers(-9, 9, 2, 3), arguments=[(0, 1)])
add("inner", "of matrices", normal(2, 3), normal(4, 3))
add("outer", "of a matrix and a vector", normal(2, 2), normal(3))
add("vdot", "of matrices", normal(2, 3), normal(3, 2))

einsum("ij,jk->ik", normal(2, 3), normal(3, 4))
einsum("ba, Cb", normal(3, 2), normal(4, 3))
einsum("ii->i", given([[1, 2], [3, 4]]))
einsum("ii", normal(3, 3))
einsum("ji", normal(2, 3))
einsum("...ij,...j->...i", normal(2, 1, 2, 3), normal(4, 3))
einsum("i...,i", normal(3, 2), normal(3))
einsum("i,ij,j->", normal(2), normal(2, 3), normal(3), optimize=True)
einsum("ij,kj->ik", integers(-9, 9, 2, 3), integers(-9, 9, 2, 3))
einsum("ij,j", integers(-9, 9, 2, 3), normal(3))

ROWS += [
    Row(
        "einsum with lists", lambda np, a, b: np.einsum(a, [..., 1], b, [1, 30], [30, ...]), normal(2, 3), normal(3, 4)
    ),
    Row("dot with a number", lambda np, x: x.dot(2.5), normal(2, 3)),
    Row("matmul as an operator", lambda np, a, b: a @ b, normal(2, 3), normal(3, 2)),
]
