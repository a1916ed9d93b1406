"""gluon.data.vision.transforms."""

import random

import numpy as np

import mxnet as mx
from mxnet.gluon.data.vision import transforms as T
from tests.oracle import program, raised
from tests.oracle.pictures import picture

FIXED = {
    "Cast": lambda: T.Cast("float16"),
    "ToTensor": T.ToTensor,
    "Resize": lambda: T.Resize(4),
    "Resize in proportion": lambda: T.Resize(4, keep_ratio=True),
    "Resize to a pair": lambda: T.Resize((3, 8), keep_ratio=True, interpolation=0),
    "CropResize": lambda: T.CropResize(1, 2, 4, 3),
    "CropResize to a size": lambda: T.CropResize(1, 2, 4, 3, (2, 5), 1),
    "CropResize to a square": lambda: T.CropResize(1, 2, 4, 3, 2, 3),
}
RANDOM = {
    "RandomFlipLeftRight": T.RandomFlipLeftRight,
    "RandomFlipTopBottom": T.RandomFlipTopBottom,
    "RandomBrightness": lambda: T.RandomBrightness(1.5),
    "RandomContrast": lambda: T.RandomContrast(0.25),
    "RandomSaturation": lambda: T.RandomSaturation(0.5),
    "RandomHue": lambda: T.RandomHue(0.125),
    "RandomColorJitter": lambda: T.RandomColorJitter(0.125, 0.25, 0.5, 0.75),
    "RandomLighting": lambda: T.RandomLighting(0.25),
}


def _image(dtype="uint8", seed=0):
    return mx.nd.array(picture(seed, 6, 9), dtype=dtype)


@program(cases=list(FIXED), tol=1e-5)
def fixed(name):
    block, hybridized = FIXED[name](), FIXED[name]()
    hybridized.hybridize()
    batch = mx.nd.stack(_image(), _image(seed=1))
    return block(_image()), block(_image("float32")), hybridized(batch), block.name, repr(block)


@program(cases=list(RANDOM))
def operator_behind(name):
    """The draws differ from MXNet's, but the operators have rows of their own."""
    output = RANDOM[name]()(mx.sym.var("image"))
    return output.name, {key: float(value) for key, value in output.list_attr().items()}


@program(tol=1e-5)
def normalizing():
    tensor = T.ToTensor()(_image())
    blocks = T.Normalize(), T.Normalize(0.5, 2), T.Normalize([0, 1, 2], (3, 2, 1)), T.Normalize(np.float32(0.25))
    return [block(tensor) for block in blocks], blocks[2](tensor.expand_dims(0)), blocks[1](tensor[:1])


def cropping():
    random.seed(3)
    drawn = T.RandomResizedCrop((4, 3)), T.RandomResizedCrop(3, 0.5, (1, 2), 0), T.RandomResizedCrop(2, (2, 3))
    central = T.CenterCrop(4), T.CenterCrop((3, 2)), T.CenterCrop(8), T.CenterCrop([12, 4], 0)
    return [block(_image()) for block in drawn * 3 + central]


@program(tol=1e-4)
def rotating():
    tensor = T.ToTensor()(_image())
    blocks = [T.Rotate(30), T.Rotate(-100, zoom_in=True), T.Rotate(20.5, zoom_out=True), T.RandomRotation((-40, 10))]
    blocks += [T.RandomRotation([0, 90], zoom_in=True, rotate_with_proba=0.5)] * 4
    return [block(tensor) for block in blocks], blocks[3](mx.nd.stack(tensor, tensor))


@program(tol=1e-5)
def composing():
    made = T.Compose([T.Resize(5), T.CenterCrop(4), T.ToTensor(), T.Normalize(0.5), T.Rotate(90), T.Cast("float64")])
    return made(_image()), repr(made), len(made), T.Compose([])(_image())


def composing_functions():
    made = T.Compose([mx.image.HorizontalFlipAug(1), T.Cast(), lambda image: image + 1, T.CenterCrop(3)])
    return made(_image()), len(made), mx.gluon.nn.Lambda("relu").name


def applying_at_random():
    blocks = [T.RandomApply(T.Resize(2), p) for p in (0, 1)]
    return [[block(_image()).shape for _ in range(5)] for block in blocks]


def errors():
    def applying(block, shape=(6, 9, 3), dtype="float32"):
        return raised(lambda: block(mx.nd.ones(shape, dtype=dtype)).asnumpy())

    return [
        applying(T.ToTensor(), (2, 2, 6, 9, 3)),
        applying(T.Normalize((0, 1, 2)), (4, 6, 9)),
        applying(T.Normalize(), (2, 2, 3, 6, 9)),
        *(applying(T.Resize(size, keep_ratio=True)) for size in (-1, (2, -2), (1, 2, 3))),
        *(applying(T.CropResize(*box)) for box in ((0, 0, 10, 2), (0, 0, 2, 0), (0, 0, 2, 2, (-1, 2)))),
        applying(T.Rotate(10), (3, 6, 9), "uint8"),
        applying(T.Rotate(10, True, True), (3, 6, 9)),
        applying(T.RandomRotation((0, 10)), (3, 6, 9), "uint8"),
        raised(T.RandomRotation, (10, -10)),
        raised(T.RandomRotation, (0, 10), rotate_with_proba=1.5),
    ]
