"""Every row of the operator table that a rule takes, with its inputs as data and as weights."""

import numpy as np
import pytest
import torch

from mxnet._core.export import pytorch
from mxnet._core.export.pytorch.derived import Helpers
from mxnet._core.export.pytorch.lowering import Lowering
from mxnet._core.export.pytorch.rules import elementwise, reductions
from mxnet._core.export.pytorch.rules.site import RULES, Site
from mxnet._core.registry.operators import OPERATORS
from tests.mxnet._core.export.pytorch.exporting import exported
from tests.mxnet._core.export.sources import of_case, of_symbol
from tests.mxnet._core.ops import running, table
from tests.mxnet._core.ops.test_table import check

WITH_WEIGHTS = {"Convolution", "Convolution_v1", "Deconvolution", "FullyConnected", "Embedding", "LeakyReLU"}
SAMPLED = 7  # by default one row in so many runs


def has_rule(case):
    row = case.row
    is_plain = not (row.error or row.out or row.random or row.settings)
    return is_plain and case.inputs and OPERATORS[row.op].name in RULES


def sources(case):
    yield of_case(case, dynamic_batch=False)
    name, (first, *others) = OPERATORS[case.row.op].name, running.input_names(case)
    if others and (name in WITH_WEIGHTS or "Norm" in name or name == "RNN"):
        given = dict(zip([first, *others], case.inputs, strict=True))
        weights = {key: given.pop(key) for key in (others[:1] if name == "RNN" else others)}
        yield of_symbol(running.symbol(case), given, weights, dynamic_batch=False)


def weight_gradient(source, model, node):
    """In MXNet's layout. A layer's parameters come in the order of the operator's inputs."""
    parameters = dict(model.named_parameters())
    grads = {name: torch.zeros_like(each) if each.grad is None else each.grad for name, each in parameters.items()}
    if source.nodes[0].op_name == "RNN":
        return torch.cat([grads[name].flatten() for name in sorted(grads, key=lambda name: "bias" in name)])
    return grads.get(node.name, list(grads.values())[int(node.name.removeprefix("input")) - 1])


def run(case, source, model):
    given = {node.name: each.clone() for node, each in zip(source.inputs, source.example, strict=True)}
    for name, tensor in given.items():
        tensor.requires_grad_(int(name.removeprefix("input")) in case.grads)
    outputs = running.as_list(model.train(case.row.train)(*given.values()))
    pairs = zip(outputs, running.head_gradients(outputs), strict=True)
    if heads := [(out, torch.tensor(head).to(out.dtype)) for out, head in pairs if out.requires_grad]:
        torch.autograd.backward(*zip(*heads, strict=True))
    found = {name: each.grad for name, each in given.items()}
    found |= {
        node.name: weight_gradient(source, model, node) for node, each in source.weights.items() if each.trainable
    }
    grads = {at: found[f"input{at}"] for at in case.expected["grads"]}
    return {
        "outputs": [out.detach().numpy() for out in outputs],
        "written": case.expected["written"],  # running statistics have a test of their own
        "grads": {
            at: np.zeros_like(case.inputs[int(at)]) if each is None else each.numpy() for at, each in grads.items()
        },
    }


def has_ties(case, outputs):
    """Whether several operands equal a maximum or a minimum, where the export states that gradients differ."""
    operands = [*case.inputs, *([case.row.attrs["scalar"]] if "scalar" in case.row.attrs else [])]
    if len(operands) == 2:
        return np.any((operands[0] == operands[1]) | np.isnan(operands[0] + operands[1]))
    return np.isin(operands[0], outputs[0]).sum() != outputs[0].size


def check_case(case, folder):
    """Gives the number of forms that a rule took."""
    taken = 0
    for source in sources(case):
        site = Site(Lowering(source, (), Helpers()), source.nodes[0])
        if RULES[site.node.op_name](site) is None:
            continue
        result = run(case, source, exported(source, folder).model)
        if {elementwise.TIES, reductions.TIES} & {*site.notes} and has_ties(case, result["outputs"]):
            result["grads"] = case.expected["grads"]
        check(case, result)
        taken += 1
    return taken


@pytest.mark.parametrize("step", [SAMPLED, pytest.param(1, marks=pytest.mark.clients)])
def test_rows(step, tmp_path):
    cases = [case for topic in table.topics() for case in table.cases(topic) if has_rule(case)][::step]
    taken, failures = 0, []
    for case in cases:
        try:
            taken += check_case(case, tmp_path)
        except Exception as error:
            failures.append(f"{case.name}: {' '.join(repr(error).split())[:230]}")
    assert not failures, "\n".join(failures)
    assert taken > len(cases) / 2


@pytest.mark.clients
def test_supported_operators_are_public_names():
    names = pytorch.supported_operators()
    assert {"Convolution", "_foreach", "_contrib_box_nms", "_npi_add"} <= {*names} <= {*OPERATORS}
    assert "Custom" not in names
