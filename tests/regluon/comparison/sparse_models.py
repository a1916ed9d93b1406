"""Models with sparse gradients, weights or inputs. The real MXNet runs them too."""

from mxnet import gluon, nd


def _with_head(first):
    net = gluon.nn.HybridSequential() if isinstance(first, gluon.HybridBlock) else gluon.nn.Sequential()
    net.add(first, gluon.nn.Dense(2))
    return net


def sparse_gradient():
    return _with_head(gluon.nn.Embedding(7, 3, sparse_grad=True))


def sparse_embedding():
    return _with_head(gluon.contrib.nn.SparseEmbedding(7, 3))


class _Linear(gluon.HybridBlock):
    def __init__(self):
        super().__init__()
        self.weight = self.params.get("weight", shape=(2, 3), grad_stype="row_sparse")

    def hybrid_forward(self, F, x, weight):
        return F.sparse.dot(x, weight)


def linear():
    return _with_head(_Linear())


class Factored(gluon.Block):
    """Its second input is the ``indices`` of the first."""

    def __init__(self):
        super().__init__()
        self.factors = self.params.get("factors", shape=(2, 3), stype="row_sparse", grad_stype="row_sparse")

    def forward(self, x, features=None):
        factors = self.factors.row_sparse_data(x.indices if features is None else features)
        return nd.dot(x, factors).square() - nd.dot(x.square(), factors.square())


class SumOfRows(gluon.Block):
    """Its result shows whether the rows that were not asked for are zeros."""

    def __init__(self):
        super().__init__()
        self.table = self.params.get("table", shape=(7, 3), stype="row_sparse", grad_stype="row_sparse")

    def forward(self, ids):
        return nd.sum(self.table.row_sparse_data(ids), axis=0, keepdims=True)
