from tests.mxnet.numpy.table import Row, integers, normal

X, CUBE = normal(2, 3), normal(2, 3, 2)
ROWS = [
    Row("reshape", lambda np, x: x.reshape(-1, 2), X),
    Row("reshape by columns", lambda np, x: np.reshape(x, (3, -1), order="F"), X),
    Row("transpose", lambda np, x: x.T, CUBE),
    Row("transpose by axes", lambda np, x: x.transpose(1, -1, 0), CUBE),
    Row("copy", lambda np, x: np.copy(x), X),
    Row("ravel", lambda np, x: np.ravel(x), X),
    Row("ravel as flatten", lambda np, x: x.flatten(), X),
    Row("resize", lambda np, x: np.resize(x, (2, 4)), X),
    Row("squeeze", lambda np, x: np.squeeze(x), normal(1, 3, 1)),
    Row("squeeze one axis", lambda np, x: x.squeeze(axis=-1), normal(1, 3, 1), edges=False),
    Row("expand_dims", lambda np, x: np.expand_dims(x, -1), X),
    Row("expand_dims twice", lambda np, x: np.expand_dims(x, (0, 2)), X),
    Row("swapaxes", lambda np, x: x.swapaxes(0, -1), CUBE),
    Row("moveaxis", lambda np, x: np.moveaxis(x, (0, 1), (-1, 0)), CUBE),
    Row("atleast_1d", lambda np, x: np.atleast_1d(x), normal()),
    Row("atleast_2d", lambda np, x, y: np.atleast_2d(x, y), normal(3), CUBE),
    Row("atleast_3d", lambda np, x, y: np.atleast_3d(x, y), normal(3), X),
    Row("broadcast_to", lambda np, x: np.broadcast_to(x, (2, 2, 3)), normal(2, 1)),
    Row("broadcast_arrays", lambda np, x, y: np.broadcast_arrays(x, y), normal(2, 1), normal(3), hybridize=False),
    Row("meshgrid", lambda np, x, y: np.meshgrid(x, y), normal(2), normal(3), hybridize=False),
    Row("meshgrid sparse", lambda np, x, y: np.meshgrid(x, y, indexing="ij", sparse=True), normal(2), normal(3)),
    Row("flip", lambda np, x: np.flip(x), X),
    Row("fliplr", lambda np, x: np.fliplr(x), X),
    Row("flipud", lambda np, x: np.flipud(x), X),
    Row("roll", lambda np, x: np.roll(x, 2), X),
    Row("roll along axes", lambda np, x: np.roll(x, (1, -1), (0, 1)), X),
    Row("rot90", lambda np, x: np.rot90(x, 3, (1, 2)), CUBE),
    Row("tile", lambda np, x: np.tile(x, (2, 1, 2)), X),
    Row("tile no times", lambda np, x: np.tile(x, 0), X, gradient=False),
    Row("repeat", lambda np, x: np.repeat(x, 2), X),
    Row("repeat along an axis", lambda np, x: x.repeat(2, axis=0), X),
    Row("repeat by item", lambda np, x: np.repeat(x, [2, 0, 1], axis=1), X),
    Row("pad with a number", lambda np, x: np.pad(x, ((1, 2), (0, 1)), constant_values=3), X),
    Row("pad on all sides", lambda np, x: np.pad(x, 1), integers(0, 9, 2, 3), edges=False),
    *(
        Row(f"pad {mode}", lambda np, x, mode=mode: np.pad(x, ((1, 2), (2, 4)), mode), X)
        for mode in ("edge", "reflect", "symmetric", "wrap", "maximum", "minimum", "mean")
    ),
]
