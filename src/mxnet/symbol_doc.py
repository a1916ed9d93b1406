"""Classes that hold examples of symbols, and a helper that such examples call."""

from __future__ import annotations

from typing import Any

from mxnet.symbol import Symbol


class SymbolDoc:
    """Holds a helper that examples written for MXNet call. Each subclass has an example of one operator."""

    @staticmethod
    def get_output_shape(sym: Symbol, **input_shapes: Any) -> dict[str, tuple[int, ...]]:
        """The shape of each output of ``sym`` by its name, from the inputs' shapes given as keywords."""
        return dict(zip(sym.list_outputs(), sym.infer_shape(**input_shapes)[1], strict=True))


class ActivationDoc(SymbolDoc):
    """``Activation`` applies a function to each element.

    >>> mx.sym.Activation(mx.sym.var("x"), "softsign").eval(x=mx.nd.array([-1, 3]))[0].asnumpy().tolist()
    [-0.5, 0.75]
    """


class BroadcastPlusDoc(SymbolDoc):
    """``broadcast_plus`` repeats the axes of size 1.

    >>> table = mx.sym.broadcast_plus(mx.sym.var("column"), mx.sym.var("row"), name="table")
    >>> mx.symbol_doc.SymbolDoc.get_output_shape(table, column=(7, 1), row=(1, 9))
    {'table_output': (7, 9)}
    """


class ConcatDoc(SymbolDoc):
    """``Concat`` joins along the second axis, unless ``dim`` names another.

    >>> joined = mx.sym.Concat(mx.sym.var("left"), mx.sym.var("right"), name="joined")
    >>> mx.symbol_doc.SymbolDoc.get_output_shape(joined, left=(7, 2), right=(7, 9))
    {'joined_output': (7, 11)}
    """


class DropoutDoc(SymbolDoc):
    """``Dropout`` changes nothing in prediction.

    >>> mx.sym.Dropout(mx.sym.var("x"), p=0.9).eval(x=mx.nd.array([4, 5]))[0].asnumpy().tolist()
    [4.0, 5.0]
    """


class EmbeddingDoc(SymbolDoc):
    """``Embedding`` adds an axis, with the vector of each index.

    >>> vectors = mx.sym.Embedding(mx.sym.var("tokens"), input_dim=500, output_dim=6, name="vectors")
    >>> mx.symbol_doc.SymbolDoc.get_output_shape(vectors, tokens=(7, 9))
    {'vectors_output': (7, 9, 6)}
    """


class FlattenDoc(SymbolDoc):
    """``Flatten`` joins all axes after the first.

    >>> mx.symbol_doc.SymbolDoc.get_output_shape(mx.sym.Flatten(mx.sym.var("maps"), name="rows"), maps=(7, 2, 9))
    {'rows_output': (7, 18)}
    """


class FullyConnectedDoc(SymbolDoc):
    """``FullyConnected`` makes variables for its weight and its bias.

    >>> mx.sym.FullyConnected(mx.sym.var("features"), num_hidden=6, name="head").list_arguments()
    ['features', 'head_weight', 'head_bias']
    """
