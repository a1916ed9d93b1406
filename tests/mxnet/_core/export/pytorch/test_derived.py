"""What derived code looks like, and what it refuses."""

import ast
import builtins
import math
import re
import symtable

import numpy as np
import pytest
import torch

import mxnet as mx
from mxnet._core import settings
from mxnet._core.devices import CPU
from mxnet._core.export.pytorch.derived import Helpers, NotDerivable, derivable_operators
from mxnet._core.export.pytorch.derived.definitions import Definitions
from mxnet._core.export.pytorch.derived.naming import IMPORTS
from mxnet._core.export.pytorch.derived.pruning import pruned
from mxnet._core.export.pytorch.derived.wrapping import wrapped
from mxnet._core.graph.ir import Node
from mxnet._core.registry.attributes import Attrs
from mxnet._core.registry.operators import OPERATORS, find
from tests.mxnet._core.export.pytorch.derived_modules import functions_of, namespace_of

X = mx.sym.var("x")


def node_of(name, **attrs):
    return Node(OPERATORS[name], "layer", attrs)


def call(helpers, name, **attrs):
    return helpers.call(node_of(name, **attrs), ["x"], "self.training", "x.device")


def globals_read(table):
    names = {each.get_name() for each in table.get_symbols() if each.is_global() and each.is_referenced()}
    return names.union(*map(globals_read, table.get_children()))


def expected_operators():
    others = {"Custom", "_cond", "_foreach", "_while_loop", "_image_resize", "_sample_unique_zipfian"}
    others |= {"_sg_mkldnn_conv", "_sg_mkldnn_fully_connected"}  # they are taken apart first
    public = {each.name for each in OPERATORS.values() if not each.internal and "_dgl_" not in each.name}
    return sorted(name for name in public - others if ".ops.optimizer." not in OPERATORS[name].function.__module__)


@pytest.mark.clients
def test_the_list_of_operators():
    assert derivable_operators() == expected_operators()


def test_every_operator_is_derived_into_clean_code():
    definitions = Definitions(())
    entries = {definitions.expression(OPERATORS[name].compute, name) for name in expected_operators()}
    snippets = pruned(definitions.texts, entries)
    code = "\n\n".join(each.text for each in snippets.values())
    read = globals_read(symtable.symtable(code, "model.py", "exec"))
    assert read - vars(builtins).keys() - IMPORTS.keys() <= snippets.keys() <= read | entries
    assert not snippets.keys() & vars(builtins).keys()
    assert [line for line in code.splitlines() if len(line) > 120] == []
    statements = [node for each in snippets.values() for node in ast.walk(each.tree) if isinstance(node, ast.Expr)]
    assert "None" not in map(ast.unparse, statements)
    assert re.findall(r"\b(?:settings|native|warn|MXNetError|op|fill_doc)\b[.(]|Parameters\n", code) == []
    exec("\n".join([*IMPORTS.values(), code]), {"__name__": "builtins"})  # the order is valid


def test_a_call_spells_only_the_attributes_that_matter():
    helpers = Helpers()
    assert (helpers.code(), helpers.imports, helpers.names) == ("", [], set())
    assert call(helpers, "topk", k=3, axis=-1, dtype="int32") == "topk(x, k=3, dtype=torch.int32)"
    assert call(helpers, "clip", a_min="-inf", a_max="nan") == 'clip(x, a_min=float("-inf"), a_max=float("nan"))'
    assert call(helpers, "Dropout", p=0.25, cudnn_off=True) == "dropout(x, p=0.25, training=self.training)"
    assert helpers.call(node_of("_ones", shape="(2,)"), [], "False", "x.device") == "ones(shape=(2,), device=x.device)"


def test_imports_are_those_in_use():
    helpers = Helpers()
    call(helpers, "negative")
    assert (helpers.imports, helpers.names) == ([], {"negative"})
    call(helpers, "relu")
    assert (helpers.imports, helpers.names) == (["import torch"], {"negative", "relu", "torch"})


def test_text_stays_text():
    key = '"); print(1) #\n\\ é\u2028'
    text = call(Helpers(), "_contrib_SyncBatchNorm", key=key)
    assert {each.arg: getattr(each.value, "value", None) for each in ast.parse(text).body[0].value.keywords}[
        "key"
    ] == key


def test_reserved_names_are_left_alone():
    graph = mx.sym.Group([mx.sym.topk(X, ret_typ="value"), mx.sym.sum(X)])
    plain = Helpers()
    functions_of([graph], plain)
    reserved = plain.names - IMPORTS.keys()
    helpers = Helpers(reserved)
    (function,) = functions_of([graph], helpers)
    assert not helpers.names & reserved
    assert [each.tolist() for each in function(False, CPU, x=torch.tensor([1.0, 5.0, 2.0]))] == [[5], [8]]


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("Custom", "it runs a Python class of the program's own"),
        ("sgd_update", "optimizer's update"),
        ("_image_resize", "OpenCV computes it"),
        ("_sample_unique_zipfian", "it computes with numpy"),
    ],
)
def test_a_refusal_leaves_no_trace(name, reason):
    helpers = Helpers()
    call(helpers, "relu")
    before = helpers.code(), helpers.names, helpers.imports
    node = node_of("relu")
    node.op, node.attrs = OPERATORS[name], Attrs()
    with pytest.raises(NotDerivable, match=reason):
        helpers.call(node, ["x"], "False", "x.device")
    call(helpers, "relu")
    assert (helpers.code(), helpers.names, helpers.imports) == before


def test_a_method_comes_back_when_a_later_call_needs_it():
    helpers = Helpers()
    call(helpers, "Deconvolution", kernel="(2, 2)", num_filter=1)
    assert "def slack" not in helpers.code()
    call(helpers, "Pooling", kernel="(2, 2)")
    assert "def slack" in helpers.code()


def test_a_check_raises_value_error():
    (function,) = functions_of([mx.sym.take(X, mx.sym.var("at"), mode="raise")])
    with pytest.raises(ValueError, match="between 0 and 2"):
        function(False, CPU, x=torch.zeros(3), at=torch.tensor([3.0]))


def test_settings_stay_as_they_were_at_export():
    variances = {}
    for convention in "standard", "mxnet-cudnn":
        helpers = Helpers()
        with settings.Change(batchnorm=convention):
            text = helpers.call(node_of("BatchNorm", momentum=0), ["*inputs"], "True", "None")
        inputs = torch.tensor([[1.0], [3.0]]), *torch.ones(4, 1).unbind()
        eval(text, namespace_of(helpers), {"inputs": inputs})
        variances[convention] = inputs[-1].item()
    assert variances == pytest.approx({"standard": 1, "mxnet-cudnn": 2})  # biased, and unbiased


def test_draws_follow_the_seed_of_pytorch():
    (function,) = functions_of([mx.sym.Group([mx.sym.Dropout(X), mx.sym.random.gamma(2, shape=64)])])

    def draws(seed):
        with torch.random.fork_rng([]):
            torch.manual_seed(seed)
            return function(True, CPU, x=torch.ones(64))

    for first, again, other in zip(draws(1), draws(1), draws(2), strict=True):
        assert torch.equal(first, again) and not torch.equal(first, other)


def test_the_device_is_the_callers():
    (function,) = functions_of([mx.sym.ones((2, 7))])
    (result,) = function(False, torch.device("meta"))
    assert (result.shape, result.device.type) == ((2, 7), "meta")


def test_a_table_that_is_filled_later_is_not_copied_empty():
    with pytest.raises(NotDerivable, match="a part of Regluon's engine"):
        Definitions(()).expression(find, "find")


def test_long_lines_keep_their_meaning():
    random = np.random.RandomState(0)

    def expression(depth):
        if not depth:
            return random.choice(["name", '"a, (b"', "'#]'", str(math.pi)])
        parts = [expression(depth - 1) for _ in range(3)]
        forms = ["f({}, {}, key={})", "[{} for each in g({}) if {}]", "({} if {} else {})", "x[{}].y({}, {})"]
        return random.choice(forms).format(*parts)

    for _ in range(30):
        line = f"result = {expression(3)}  # why"
        text = wrapped(line)
        assert ast.dump(ast.parse(text)) == ast.dump(ast.parse(line))
        assert max(map(len, text.splitlines())) <= 120 and "# why" in text
