"""GluonTS 0.17's distributions, made from a network's features: their losses, gradients and samples."""

import importlib

import numpy as np

import mxnet as mx
from tests.oracle import program
from tests.oracle.clients.gluonts_estimators import LEVELS, SAMPLES

REAL, POSITIVE, UNIT, COUNTS = [-0.7, 0.4, 1.5], [0.3, 1.1, 2.5], [0.2, 0.5, 0.9], [0, 1, 2]
VECTORS = [[0.2, 0.3, 0.5], [0.6, 0.1, 0.3], [0.1, 0.8, 0.1]]
# The values at which each is evaluated, and its maker, which is given a function that finds GluonTS's classes.
OUTPUTS = {
    "beta": (UNIT, lambda find: find("beta.BetaOutput")()),
    "binned": (REAL, lambda find: find("binned.BinnedOutput")(mx.nd.array([-1, 0, 1, 2]), 0.1)),
    "categorical": (COUNTS, lambda find: find("categorical.CategoricalOutput")(3)),
    "dirichlet": (VECTORS, lambda find: find("dirichlet.DirichletOutput")(3)),
    "dirichlet-multinomial": (
        [[1, 2, 1], [0, 4, 0], [2, 0, 2]],
        lambda find: find("dirichlet_multinomial.DirichletMultinomialOutput")(3, 4),
    ),
    "gamma": (POSITIVE, lambda find: find("gamma.GammaOutput")()),
    "gaussian": (REAL, lambda find: find("gaussian.GaussianOutput")()),
    "generalized-pareto": (POSITIVE, lambda find: find("genpareto.GenParetoOutput")()),
    "inflated-beta": ([0, 0.4, 1], lambda find: find("inflated_beta.ZeroAndOneInflatedBetaOutput")()),
    "isqf": (REAL, lambda find: find("isqf.ISQFOutput")(2, [0.1, 0.5, 0.9])),
    "laplace": (REAL, lambda find: find("laplace.LaplaceOutput")()),
    "logit-normal": (UNIT, lambda find: find("logit_normal.LogitNormalOutput")()),
    "low-rank-gaussian": (
        VECTORS,
        lambda find: find("lowrank_multivariate_gaussian.LowrankMultivariateGaussianOutput")(3, 2),
    ),
    "mixture": (
        REAL,
        lambda find: find("mixture.MixtureDistributionOutput")(
            [find("gaussian.GaussianOutput")(), find("laplace.LaplaceOutput")()]
        ),
    ),
    "multivariate-gaussian": (VECTORS, lambda find: find("multivariate_gaussian.MultivariateGaussianOutput")(3)),
    "nan-mixture": (
        [0.3, np.nan, 1],
        lambda find: find("nan_mixture.NanMixtureOutput")(find("gaussian.GaussianOutput")()),
    ),
    "negative-binomial": (COUNTS, lambda find: find("neg_binomial.NegativeBinomialOutput")()),
    "piecewise-linear": (REAL, lambda find: find("piecewise_linear.PiecewiseLinearOutput")(3)),
    "poisson": (COUNTS, lambda find: find("poisson.PoissonOutput")()),
    "student-t": (REAL, lambda find: find("student_t.StudentTOutput")()),
    "box-cox": (
        POSITIVE,
        lambda find: find("transformed_distribution_output.TransformedDistributionOutput")(
            find("gaussian.GaussianOutput")(), [find("box_cox_transform.InverseBoxCoxTransformOutput")(-1e-5)]
        ),
    ),
    "uniform": (UNIT, lambda find: find("uniform.UniformOutput")()),
}
# GluonTS writes these losses for arrays only.
NEVER_HYBRIDIZED = ("categorical", "logit-normal")


def _find(path):
    module, name = path.split(".")
    return getattr(importlib.import_module(f"gluonts.mx.distribution.{module}"), name)


class _Head(mx.gluon.HybridBlock):
    def __init__(self, output):
        super().__init__()
        self.output = output
        with self.name_scope():
            self.project = output.get_args_proj()

    def distribution(self, features):
        return self.output.distribution(self.project(features))

    def hybrid_forward(self, F, features, values):
        return self.distribution(features).loss(values)


def _head(name):
    values, make = OUTPUTS[name]
    head, features = _Head(make(_find)), mx.nd.array(np.random.normal(size=(3, 2)))
    head.initialize()
    head.distribution(features)
    for key, param in sorted(head.collect_params().items()):
        if key.endswith("weight"):
            param.set_data(mx.nd.array(np.random.normal(0, 0.3, param.shape)))
    return head, features, mx.nd.array(values)


@program(cases=list(OUTPUTS), tol=1e-4)
def loss(name, hybridize=False):
    head, features, values = _head(name)
    head.hybridize(hybridize)
    features.attach_grad()
    with mx.autograd.record():
        losses = head(features, values)
    losses.backward()
    return losses, features.grad


@program(cases=list(OUTPUTS))
def samples(name):
    head, features, _ = _head(name)
    mx.random.seed(0)
    drawn = head.distribution(features).sample(SAMPLES).asnumpy()
    return {"dtype": drawn.dtype.name, "quantiles": np.quantile(np.nan_to_num(drawn, nan=-9), LEVELS, axis=0)}
