"""Writes model.py and model.safetensors."""

from __future__ import annotations

import ast
import json
import textwrap
from collections import defaultdict
from collections.abc import Hashable, Sequence
from pathlib import Path

from mxnet._core.export.pytorch import watching, weights
from mxnet._core.export.pytorch.classes import Classes
from mxnet._core.export.pytorch.derived import Helpers, derivable_operators
from mxnet._core.export.pytorch.hierarchy import Hierarchy, Outline
from mxnet._core.export.pytorch.lowering import Lowering
from mxnet._core.export.pytorch.methods import Methods
from mxnet._core.export.pytorch.names import GLOBALS, Namespace, identifier
from mxnet._core.export.pytorch.rules.layers import DEFINITIONS
from mxnet._core.export.pytorch.rules.site import RULES
from mxnet._core.export.pytorch.text import WIDTH, listed
from mxnet._core.export.source import Source
from mxnet._core.graph.expansion import FUSED_LAYERS

CODE_FILE, WEIGHTS_FILE = "model.py", "model.safetensors"
MULTIPLIERS = "Some parameters had an lr_mult or a wd_mult. In PyTorch, give those a parameter group of the optimizer."
_LOAD = '''def load(device="cpu"):
    """The model with its weights, in eval mode."""
    model = {}()
    model.load_state_dict(load_file(Path(__file__).with_name("model.safetensors")))
    return model.to(device).eval()'''


def supported_operators() -> list[str]:
    """The operators that can be exported, at least with some attributes."""
    return sorted({*RULES, *FUSED_LAYERS, *derivable_operators()})


def _has_multipliers(source: Source) -> bool:
    trained = [node for node, weight in source.weights.items() if weight.trainable]
    return any(
        node.text.get(key, "1") not in ("1", "1.0") for node in trained for key in ("__lr_mult__", "__wd_mult__")
    )


def _docstring(source: Source, name: str, notes: Sequence[str]) -> str:
    lines = [f"{name}, exported from MXNet by Regluon. `load()` gives it with its weights.", "", "Example inputs:"]
    for node, tensor in zip(source.inputs, source.example, strict=True):
        axes = source.dynamic.get(node, {})
        sizes = [identifier(axes[axis], "size") if axis in axes else size for axis, size in enumerate(tensor.shape)]
        lines.append(f"- {identifier(node.name, 'input')}: {tensor.dtype} of shape [{listed(sizes)}]")
    lines += ["", "The code is what the model does in prediction: a branch on autograd.is_training() is not in it."]
    lines += ["", "Differences in training:", *(f"- {note}" for note in notes)] if notes else []
    return '"""' + "\n".join(textwrap.fill(line, WIDTH - 3, subsequent_indent="  ") for line in lines) + '\n"""'


def _imports(tree: ast.Module, helpers: Helpers) -> str:
    used = {each.id for each in ast.walk(tree) if isinstance(each, ast.Name)}
    own = {"torch": "import torch", "F": "import torch.nn.functional as F", "nn": "from torch import nn"}
    lines = {"from pathlib import Path", "from safetensors.torch import load_file", *helpers.imports}
    lines.update(line for name, line in own.items() if name in used)
    groups = defaultdict[int, list[str]](list)
    for line in sorted(lines, key=lambda line: (line.startswith("from"), line)):
        package = line.split()[1].partition(".")[0]
        groups[{"__future__": 0, "torch": 2, "safetensors": 2}.get(package, 1)].append(line)
    return "\n\n".join("\n".join(groups[rank]) for rank in sorted(groups))


def _watch_list(lowering: Lowering, methods: Methods, classes: Classes, tree: ast.Module) -> str:
    keys = defaultdict[Hashable, list[str]](list)
    for value, key in lowering.source.keys.items():
        keys[lowering.marks.only(lowering.code[value])].append(key)
    points = [
        watching.Point(
            block.key(), method and f"{classes.of[block].name}.{method}", statement, [keys[each] for each in values]
        )
        for block, method, statement, values in methods.sightings()
        if not (method and block.inherits_forward)
    ]
    return json.dumps({"points": points, "expressions": watching.expressions(tree)})


def write(source: Source, folder: Path) -> list[str]:
    """Writes the two files into an empty folder, and returns how the model trains otherwise than in MXNet."""
    from safetensors.torch import save_file

    outline, helpers = Outline(source), Helpers({*GLOBALS, *DEFINITIONS})
    lowering = Lowering(source, outline.modules, helpers)
    statements = lowering.statements()
    outputs = [lowering.code[value] for value in source.outputs]
    hierarchy = Hierarchy(source, outline, lowering.marks, statements, outputs)
    reserved = {*GLOBALS, *DEFINITIONS, *helpers.names}
    methods = Methods(hierarchy, reserved)
    classes = Classes(hierarchy.root, Namespace(reserved))

    name, used = classes.of[hierarchy.root].name, {layer.constructor for layer in hierarchy.homes}
    parts = [
        helpers.code().strip(),
        *(code for constructor, code in DEFINITIONS.items() if constructor in used),
        *classes.definitions([*weights.ties(hierarchy.root), *weights.freezing(hierarchy.root)]),
        _LOAD.format(name),
    ]
    body = "\n\n\n".join(part for part in parts if part)
    tree = ast.parse(body)
    notes = list(dict.fromkeys(note for each in statements for note in each.notes))
    notes += [MULTIPLIERS] * _has_multipliers(source)
    code = f"{_docstring(source, name, notes)}\n\n{_imports(tree, helpers)}\n\n\n{body}\n"
    (folder / CODE_FILE).write_text(code, encoding="utf-8")
    metadata = {"format": "pt", watching.METADATA_KEY: _watch_list(lowering, methods, classes, tree)}
    save_file(weights.state_dict(hierarchy.root), folder / WEIGHTS_FILE, metadata)
    return notes
