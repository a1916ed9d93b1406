"""MXFusion 0.3: probabilistic models, fitted to made-up data in float64."""

import numpy as np

from tests.oracle import program
from tests.oracle.clients._applications import call


def _array(values):
    import mxnet as mx

    return mx.nd.array(values, dtype="float64")


def _positive(value):
    from mxfusion import Variable
    from mxfusion.components.variables import PositiveTransformation

    return Variable(shape=(1,), transformation=PositiveTransformation(), initial_value=value)


def _gaussian_process(kind):
    """Fit the kernel and the noise, and predict at new points."""
    from mxfusion import Model, Variable, inference
    from mxfusion.components.distributions.gp import kernels
    from mxfusion.modules import gp_modules

    points = np.random.uniform(-3, 3, (12, 2))
    observed = {"X": _array(points), "Y": _array(np.sin(points[:, :1]) + np.random.normal(0, 0.1, (12, 1)))}
    model = Model()
    model.N = Variable()
    model.X = Variable(shape=(model.N, 2))
    model.noise = _positive(0.1)
    model.kernel = kernels.RBF(2, ARD=True) + kernels.Matern52(2) * kernels.Linear(2)
    options = {}
    if kind != "GPRegression":
        options["inducing_inputs"] = Variable(shape=(4, 2), initial_value=_array(points[:4] + 0.1))
    model.Y = getattr(gp_modules, kind).define_variable(
        X=model.X, kernel=model.kernel, noise_var=model.noise, shape=(model.N, 1), **options
    )
    fit = inference.GradBasedInference(inference.MAP(model, observed=[model.X, model.Y]))
    fit.run(**observed, max_iter=10, learning_rate=0.05)
    algorithm = inference.ModulePredictionAlgorithm(model, observed=[model.X], target_variables=[model.Y])
    prediction = inference.TransferInference(algorithm, infr_params=fit.params).run(X=_array(points[:3] / 2))
    return {"noise": fit.params[model.noise], "mean and variance": prediction[0]}


def _unknown_mean(data):
    from mxfusion import Model
    from mxfusion.components.distributions import Normal

    model = Model()
    model.mean = Normal.define_variable(mean=_array([[0]]), variance=_array([[4]]), shape=(1, 1))
    model.Y = Normal.define_variable(mean=model.mean, variance=_array([[1]]), shape=data.shape)
    return model


def _variational(data):
    """The mean and the variance of the posterior, by sampled gradients. They go through a saved file."""
    from mxfusion import inference

    def build():
        model = _unknown_mean(data)
        posterior = inference.create_Gaussian_meanfield(model, observed=[model.Y])
        algorithm = inference.StochasticVariationalInference(200, model, posterior, observed=[model.Y])
        return inference.GradBasedInference(algorithm), posterior[model.mean].factor

    fit, _ = build()
    fit.run(Y=_array(data), max_iter=120, learning_rate=0.1)
    fit.save("fit.zip")
    loaded, factor = build()
    loaded.initialize(Y=_array(data))
    loaded.load("fit.zip")
    return [loaded.params[variable].asscalar() for variable in (factor.mean, factor.variance)]


def _in_float64(function, *arguments):
    from mxfusion.common import config

    config.DEFAULT_DTYPE = "float64"
    return function(*arguments)


@program(cases=["GPRegression", "SparseGPRegression"], tol=1e-6)
def regression(kind):
    return call("mxfusion", _in_float64, _gaussian_process, kind)
