"""Records how MXNet 1.9.1 stores each operator's result and gradients.

Run it with that version's Python. An argument is a regular expression for the names of the cases to record again.
"""

import json
import os
import re
import sys
import tempfile
from pathlib import Path

os.environ.update(MXNET_ENGINE_TYPE="NaiveEngine", OMP_NUM_THREADS="1")

from storage_cases import CASES, STYPES

import mxnet as mx

LETTERS = {"default": "d", "row_sparse": "r", "csr": "c"}


def function(module, name):
    return getattr(module._internal if name.startswith("_") else module, name, None) or getattr(
        module.contrib if name.startswith("_contrib_") else module.sparse, name.split("_", 2)[2]
    )


def storage(array):
    """The storage type's letter, and then the stored rows, or the number of stored elements."""
    if array.stype == "row_sparse":
        return "r" + "".join(map(str, array.indices.asnumpy()))
    return "d" if array.stype == "default" else f"c{array.indptr.asnumpy()[-1]}"


def observe(case, log, report):
    arrays = [mx.nd.array(each).tostype(STYPES[letter]) for each, letter in zip(case.values(), case.stypes)]  # noqa: B905
    result = function(mx.nd, case.operator)(*arrays, **case.attrs)
    result.wait_to_read()
    report(output=storage(result), fallback="fallback" in Path(log.name).read_text())
    variables = [mx.sym.var(f"x{at}", stype=each.stype) for at, each in enumerate(arrays)]
    symbol = function(mx.sym, case.operator)(*variables, **case.attrs)
    wanted = ["null" if at in case.fixed else "write" for at in range(len(arrays))]
    executor = symbol.simple_bind(mx.cpu(), wanted, **{f"x{at}": each.shape for at, each in enumerate(arrays)})
    report(gradients=["d" if each is None else LETTERS[each.stype] for each in executor.grad_arrays])
    for source, target in zip(arrays, executor.arg_arrays):  # noqa: B905
        source.copyto(target)
    executor.forward(is_train=True)
    executor.backward(mx.nd.ones(result.shape, dtype=result.dtype))
    report(gradients=["d" if each is None else storage(each) for each in executor.grad_arrays])


def in_child(case):
    """Some calls end the process, and each fallback is logged once in a process."""
    with tempfile.NamedTemporaryFile("w+") as log, tempfile.TemporaryFile("w+") as answers:
        if not os.fork():
            try:
                os.dup2(log.fileno(), 2)
                observe(case, log, lambda **facts: print(json.dumps(facts), file=answers, flush=True))
            finally:
                os._exit(0)
        os.wait()
        answers.seek(0)
        return {key: value for line in answers for key, value in json.loads(line).items()}


if __name__ == "__main__":
    path = Path(__file__).parent / "recordings" / "storage.json"
    known = json.loads(path.read_text())
    for case in CASES:
        if case.name not in known or any(re.search(pattern, case.name) for pattern in sys.argv[1:]):
            known[case.name] = in_child(case)
    lines = [f"{json.dumps(case.name)}: {json.dumps(known[case.name])}" for case in CASES]
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n")
