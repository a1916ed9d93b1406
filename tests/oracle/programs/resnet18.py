"""ResNet-18 from the same weights and data as MXNet: outputs, gradients and the state after training."""

import numpy as np

import mxnet as mx
from mxnet.gluon.model_zoo import vision
from tests.oracle import program

MODES = ["eager", "hybridized"]
BATCH = 4


def _seeded_net(mode, dtype):
    net = vision.resnet18_v1(classes=10)
    net.cast(dtype)
    net.initialize("zeros")
    net(mx.nd.zeros((1, 3, 32, 32), dtype=dtype))
    for parameter in net.collect_params().values():
        values = np.random.uniform(-1, 1, parameter.shape)
        if parameter.name.endswith("weight"):
            values *= np.sqrt(3 / values[0].size)
        else:
            values = values / 4 + parameter.name.endswith(("gamma", "running_var"))
        parameter.set_data(mx.nd.array(values, dtype=dtype))
    net.hybridize(mode == "hybridized")
    return net


def _images(dtype):
    return mx.nd.array(np.random.normal(size=(BATCH, 3, 64, 64)), dtype=dtype)


def _summary(array):
    """The norm, a signed sum to which every element contributes, and six elements."""
    values = array.asnumpy().ravel()
    signed = values[::2].sum() - values[1::2].sum()
    return np.array([np.linalg.norm(values), signed, *values[np.linspace(0, values.size - 1, 6).astype(int)]])


# The absolute tolerance is for scores that happen to be near 0; typical ones are near 1.
@program(cases=MODES, tol=(1e-4, 1e-5))
def float32_outputs(mode):
    net, images = _seeded_net(mode, "float32"), _images("float32")
    prediction = net(images)
    with mx.autograd.record():
        training = net(images)
    return {"names": list(net.collect_params().keys()), "prediction": prediction, "training": training}


@program(cases=MODES, tol=(1e-6, 1e-8), settings={"batchnorm": "mxnet-cpu"})
def float64_training(mode):
    net = _seeded_net(mode, "float64")
    parameters = list(net.collect_params().values())
    # MXNet rounds these settings to float32, so they are numbers that float32 holds exactly.
    trainer = mx.gluon.Trainer(parameters, "sgd", {"learning_rate": 2**-7, "momentum": 0.875, "wd": 2**-10})
    criterion = mx.gluon.loss.SoftmaxCrossEntropyLoss()
    result = {"losses": []}
    for step in range(5):
        images, labels = _images("float64"), mx.nd.array(np.random.randint(10, size=BATCH), dtype="float64")
        with mx.autograd.record():
            loss = criterion(net(images), labels)
        loss.backward()
        if step == 0:
            result["gradients"] = np.stack([_summary(one.grad()) for one in parameters if one.grad_req != "null"])
        trainer.step(BATCH)
        result["losses"].append(loss.asnumpy())
    result["state"] = np.stack([_summary(one.data()) for one in parameters])
    return result
