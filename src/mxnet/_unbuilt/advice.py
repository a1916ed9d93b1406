"""What to do in place of a name that is not built."""

from __future__ import annotations

import re

_C_LIBRARY = "It belongs to MXNet's C library, which Regluon does not have."
# The first pattern that is found in the name's full path counts.
_ADVICE = {
    r"quantiz|calibrate|intgemm": "Run the model in float32, or in bfloat16 with mx.contrib.amp.",
    r"dgl": "Compute it from the matrix's data, indices and indptr, or with SciPy after asscipy().",
    r"\.rtc\.|\.library\.|\.operator\.": "Write the operator in Python, as a subclass of mx.operator.CustomOp.",
    r"\.base\.|\.libinfo\.": f"{_C_LIBRARY} Use the Python API.",
    r"\.dataloader\.": "Use gluon.data.DataLoader, which manages its own workers.",
    r"\.notebook": "Collect the metrics in a batch_end_callback, and plot them with matplotlib.",
    r"svrg": "Use SVRGModule, which needs no optimizer of its own.",
    r"backward_": "Call the operator under autograd.record(), and then backward().",
}


def advice_for(path: str) -> str:
    found = (advice for pattern, advice in _ADVICE.items() if re.search(pattern, path))
    return next(found, "It is a helper inside MXNet. Call the function or class that uses it.")
