"""The scores of every model in the zoo, from weights that depend on the parameters' names."""

import mxnet as mx
from mxnet.gluon.model_zoo import vision
from tests.oracle import program
from tests.oracle.clients._gluoncv import normal, seeded
from tests.oracle.programs.model_zoo import MODELS

SIDES = {"inc": 299, "den": 224, "squ": 224, "vgg": 32}  # the others take any size


@program(cases=MODELS, tol=(1e-3, 1e-4))
def scores(name):
    """Eager and hybridized, for two images. Scaled, so that one tolerance suits every model."""
    net, side = seeded(vision.get_model(name, classes=8), gain=2), SIDES.get(name[:3], 64)
    images = normal(2, 3, side, side)
    eager = net(images)
    net.hybridize()
    both = mx.nd.stack(eager, net(images))
    return both / both.abs().max(), both.abs().max()
