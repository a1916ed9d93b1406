"""The base class of all layers and networks."""

from __future__ import annotations

import re
from collections import OrderedDict
from collections.abc import Callable
from typing import Any, Self

from mxnet._core.distributed.threads import model_failed
from mxnet._core.docstrings import fill_doc
from mxnet._core.errors import warn
from mxnet._core.layers import running
from mxnet.gluon._docs import CASTING, INITIALIZING, LOADING
from mxnet.gluon.block import files, snapshot
from mxnet.gluon.block.hooks import Hook, HookHandle
from mxnet.gluon.block.naming import _BlockScope
from mxnet.gluon.block.summary import summarize
from mxnet.gluon.parameter import Parameter, ParameterDict
from mxnet.gluon.parameter.loading import FileName
from mxnet.gluon.parameter.variable import DEFAULT_INITIALIZER, Contexts


class Block:
    """A layer or a network, written as ordinary Python in ``forward``.

    Blocks assigned to attributes become children: their parameters are initialized, trained and saved with this one.

    Parameters
    ----------
    prefix
        Starts the names of the parameters, and of blocks made inside ``name_scope()``. By default the class's name
        and a number.
    params
        A ``ParameterDict`` to share instead of making new parameters, such as ``other.collect_params()``.

    Examples
    --------
    >>> class Twice(mx.gluon.Block):
    ...     def __init__(self, **kwargs):
    ...         super().__init__(**kwargs)
    ...         with self.name_scope():
    ...             self.dense = mx.gluon.nn.Dense(2)
    ...     def forward(self, x):
    ...         return self.dense(self.dense(x))
    >>> net = Twice()
    >>> net.initialize(mx.init.One())
    >>> net(mx.nd.array([[1, 2]])).asnumpy().tolist()
    [[6.0, 6.0]]
    """

    def __init__(self, prefix: str | None = None, params: ParameterDict | None = None) -> None:
        self._empty_prefix = prefix == ""
        self._prefix, self._params = _BlockScope.create(prefix, params, self._alias())
        self._name = self._prefix.removesuffix("_")
        self._name_counts: dict[str, int] = {}
        self._children: OrderedDict[str, Block] = OrderedDict()
        self._reg_params: dict[str, Parameter] = {}
        self._forward_hooks: OrderedDict[int, Hook] = OrderedDict()
        self._forward_pre_hooks: OrderedDict[int, Hook] = OrderedDict()

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if isinstance(state.get("_scope"), _BlockScope):  # in older pickles, the scope has the counts
            self._name_counts = vars(vars(self).pop("_scope"))["_counter"]

    def __repr__(self) -> str:
        rows = [f"({key}): {value!r}" for key, value in vars(self).items() if isinstance(value, Block)]
        body = "\n".join("  " + row.replace("\n", "\n  ") for row in rows)
        return f"{type(self).__name__}(\n{body}\n)"

    def __setattr__(self, name: str, value: Any) -> None:
        old = vars(self).get(name)
        if isinstance(old, Block | Parameter) and not isinstance(value, type(old)):
            raise TypeError(
                f"{type(self).__name__}.{name} holds a {type(old).__name__}, and can only be replaced by another, "
                f"not by a {type(value).__name__}."
            )
        if isinstance(value, Block | Parameter):
            self._register_attribute(name, value)
        super().__setattr__(name, value)

    def _register_attribute(self, name: str, value: Block | Parameter) -> None:
        if "_children" not in vars(self):
            raise AttributeError(f"{type(self).__name__} must call super().__init__() before it assigns self.{name}.")
        if isinstance(value, Block):
            self.register_child(value, name)
        elif name in self._reg_params:
            raise AssertionError(
                f"Block '{self.name}' already has the parameter '{name}'. To change its value use set_data(); "
                "to share another block's, pass params= when making this one."
            )
        else:
            self._reg_params[name] = value

    # Names

    def _alias(self) -> str:
        """The word that automatic names of this kind of block start with."""
        return type(self).__name__.lower()

    @property
    def prefix(self) -> str:
        """What the names inside this block start with."""
        return self._prefix

    @property
    def name(self) -> str:
        """The prefix without its final underscore."""
        return self._name

    def name_scope(self) -> _BlockScope:
        """A ``with`` scope in which new blocks are named as parts of this one."""
        return _BlockScope(self)

    # Children and parameters

    def register_child(self, block: Block, name: str | None = None) -> None:
        """Make ``block`` a child, under ``name`` or else its position."""
        if not isinstance(block, Block):
            raise TypeError(f"A child of '{self.name}' must be a Block, but got {block!r}.")
        self._children[str(len(self._children)) if name is None else name] = block

    def apply(self, fn: Callable[[Block], Any]) -> Self:
        """Call ``fn`` on every block of the tree, children before their parent."""
        for child in self._children.values():
            child.apply(fn)
        fn(self)
        return self

    @property
    def params(self) -> ParameterDict:
        """This block's own parameters, without its children's."""
        return self._params

    def collect_params(self, select: str | None = None) -> ParameterDict:
        """The parameters of the whole tree, or those whose names match the regular expression ``select``.

        The match starts at the beginning of the name: ``'.*weight|.*bias'``.

        Examples
        --------
        >>> list(mx.gluon.nn.Dense(2, prefix="fc_").collect_params(".*bias"))
        ['fc_bias']
        """
        self._check_container_with_block()
        collected = ParameterDict(self._params.prefix)
        collected.update({name: param for name, param in self.params.items() if not select or re.match(select, name)})
        for child in self._children.values():
            collected.update(child.collect_params(select=select))
        return collected

    def _collect_params_with_prefix(self, prefix: str = "") -> dict[str, Parameter]:
        """The parameters of the whole tree by attribute path, such as ``features.0.weight``."""
        stem = f"{prefix}." if prefix else ""
        by_path = {stem + attribute: param for attribute, param in self._reg_params.items()}
        for key, child in self._children.items():
            by_path |= child._collect_params_with_prefix(stem + key)
        return by_path

    def _check_container_with_block(self) -> None:
        """Warn of blocks that sit in a list or a dictionary only, because they would silently go untrained."""
        children = {id(child) for child in self._children.values()}
        for attribute, value in vars(self).items():
            if attribute == "_children" or attribute.startswith("__") or not isinstance(value, list | tuple | dict):
                continue
            if _holds_other_block(value, children):
                warn(
                    f'"{type(self).__name__}.{attribute}" holds blocks that are not registered, so they are not '
                    "initialized, trained or saved. Put them in a Sequential, or call register_child() on each."
                )

    @fill_doc(initializing=INITIALIZING)
    def initialize(
        self, init: Any = DEFAULT_INITIALIZER, ctx: Contexts = None, verbose: bool = False, force_reinit: bool = False
    ) -> None:
        """Give the parameters of the whole tree their first values. Those of unknown shape wait for the first call.

        Parameters
        ----------
        {initializing}
        """
        self.collect_params().initialize(init, ctx, verbose, force_reinit)

    def cast(self, dtype: Any) -> None:
        """Convert the parameters of the whole tree to ``dtype``."""
        for child in self._children.values():
            child.cast(dtype)
        for param in self.params.values():
            param.cast(dtype)

    def hybridize(self, active: bool = True, **kwargs: Any) -> None:
        """Compile the HybridBlocks inside this one. ``active`` and ``**kwargs`` go to ``HybridBlock.hybridize``."""
        for child in self._children.values():
            child.hybridize(active, **kwargs)

    # Files

    def save_parameters(self, filename: FileName, deduplicate: bool = False) -> None:
        """Write the parameters to ``filename`` by attribute path, such as ``features.0.weight``, for
        ``load_parameters``.

        With ``deduplicate``, a parameter that several blocks share is written once.

        Examples
        --------
        >>> net = mx.gluon.nn.Dense(1, in_units=2)
        >>> net.initialize(mx.init.One())
        >>> net.save_parameters("net.params")
        >>> other = mx.gluon.nn.Dense(1)
        >>> other.load_parameters("net.params")
        >>> other.weight.data().asnumpy().tolist()
        [[1.0, 1.0]]
        """
        files.save_by_path(self, filename, deduplicate)

    @fill_doc(loading=LOADING, casting=CASTING)
    def load_parameters(
        self,
        filename: FileName,
        ctx: Contexts = None,
        allow_missing: bool = False,
        ignore_extra: bool = False,
        cast_dtype: bool = False,
        dtype_source: str = "current",
    ) -> None:
        """Take the parameters' values from a file. On an error nothing changes.

        Parameters
        ----------
        filename
            A file written by ``save_parameters``, ``save_params`` or ``export``.
        {loading}
        {casting}
        """
        files.load_by_any_name(
            self,
            filename,
            ctx=ctx,
            allow_missing=allow_missing,
            ignore_extra=ignore_extra,
            cast_dtype=cast_dtype,
            dtype_source=dtype_source,
        )

    def save_params(self, filename: FileName) -> None:
        """Deprecated: write the parameters to ``filename`` by name, less this block's prefix."""
        warn("save_params is deprecated. Use save_parameters, or export for a file that SymbolBlock can read.")
        self.collect_params().save(filename, strip_prefix=self.prefix)

    @fill_doc(loading=LOADING)
    def load_params(
        self, filename: FileName, ctx: Contexts = None, allow_missing: bool = False, ignore_extra: bool = False
    ) -> None:
        """Deprecated name of ``load_parameters``.

        Parameters
        ----------
        filename
            A file written by ``save_parameters``, ``save_params`` or ``export``.
        {loading}
        """
        warn("load_params is deprecated. Use load_parameters.")
        self.load_parameters(filename, ctx, allow_missing, ignore_extra)

    def save(self, prefix: FileName) -> None:
        """Write the tree with its traced graphs to ``<prefix>-model.json``, and ``<prefix>-model.params``."""
        snapshot.save(self, prefix)

    def load(self, prefix: FileName) -> None:
        """Restore what ``save(prefix)`` wrote into a network that was built by the same code."""
        snapshot.load(self, prefix)

    def _describe_graph(self) -> dict[str, Any]:
        """What ``save`` records about this block's graph. A plain block has none."""
        return {}

    # Running

    def register_forward_pre_hook(self, hook: Hook) -> HookHandle:
        """Call ``hook(block, inputs)`` before each ``forward``."""
        handle = HookHandle()
        handle.attach(self._forward_pre_hooks, hook)
        return handle

    def register_forward_hook(self, hook: Hook) -> HookHandle:
        """Call ``hook(block, inputs, output)`` after each ``forward``."""
        handle = HookHandle()
        handle.attach(self._forward_hooks, hook)
        return handle

    def register_op_hook(self, callback: Hook, monitor_all: bool = False) -> None:
        """Watch the operators of the hybridized descendants.

        ``callback`` and ``monitor_all`` are as for ``HybridBlock.register_op_hook``.
        """
        for child in self._children.values():
            child.register_op_hook(callback, monitor_all)

    def __call__(self, *args: Any) -> Any:
        """Run ``forward`` between the hooks."""
        blocks = running.blocks
        blocks.append(self)
        try:
            # The tables are copied because a hook may detach itself.
            if self._forward_pre_hooks:
                for hook in tuple(self._forward_pre_hooks.values()):
                    hook(self, args)
            output = self.forward(*args)
            if self._forward_hooks:
                for hook in tuple(self._forward_hooks.values()):
                    hook(self, args, output)
            return output
        except BaseException:
            model_failed()
            raise
        finally:
            blocks.pop()

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        """The computation, which subclasses provide. ``*args`` are those of the call, which takes no keywords."""
        raise NotImplementedError(f"{type(self).__name__} must define forward().")

    def summary(self, *inputs: Any) -> None:
        """Run the network on ``inputs``, and print each layer's output shape and number of parameters.

        Call it before ``hybridize``, because a compiled network does not call its layers.
        """
        print(summarize(self, inputs))


def _holds_other_block(container: Any, known: set[int]) -> bool:
    """Whether nested lists and dictionaries hold a block whose ``id`` is not in ``known``."""
    pending, opened = [container], set()
    while pending:
        item = pending.pop()
        if isinstance(item, Block):
            if id(item) not in known:
                return True
        elif isinstance(item, list | tuple | dict) and id(item) not in opened:
            opened.add(id(item))
            pending.extend(item.values() if isinstance(item, dict) else item)
    return False
