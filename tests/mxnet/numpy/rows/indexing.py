import importlib

import numpy

from tests.mxnet.numpy.table import Row, given, normal

KEYS = (
    "1; -1; -2; 1:; ::-1; 2:2; 1, ::2; -1, 2; 0, 1, -1; :, 1; 3:0:-2, -1:; None; :, None, 1; ..., 1; ..., None; "
    "0, ..., None, ::-1; 1:, ..., 0, 1:3; ..."
)
MASK = given([True, False, True], "bool")


def npi(np):
    return importlib.import_module(f"mxnet.{'symbol' if 'symbol' in np.__name__ else 'ndarray'}.numpy._internal")


def written(x, key, value):
    x[key] = value
    return x


def indexed(text):
    key = eval(f"numpy.s_[{text}]", {"numpy": numpy})
    return Row(f"index [{text}]", lambda np, x: x[key] * 2, normal(2, 3, 4), edges=False)


ROWS = [
    *map(indexed, KEYS.split("; ")),
    Row(
        "boolean_mask_assign_scalar",
        lambda np, x, mask: npi(np).boolean_mask_assign_scalar(x, mask, value=7, start_axis=1),
        normal(2, 3, 2),
        MASK,
        expect=lambda np, x, mask: written(x, (slice(None), mask), 7),
    ),
    Row(
        "boolean_mask_assign_tensor",
        lambda np, x, mask, value: npi(np).boolean_mask_assign_tensor(x, mask, value, start_axis=1),
        normal(2, 3, 2),
        MASK,
        normal(2, 2, 2),
        expect=lambda np, x, mask, value: written(x, (slice(None), mask), value),
    ),
    Row(
        "shares_memory",
        lambda np, x, y: np.logical_not(npi(np).share_memory(x, y)),
        normal(2),
        normal(2),
        expect=lambda np, x, y: True,
    ),
]
