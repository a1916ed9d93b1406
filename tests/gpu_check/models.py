"""A model of each family in the zoo."""

from regluon.gpu_check.parts import zoo

# Each with the side of its images. The time goes to the CPU's replays in float64, so the largest only predict.
TRAINED = {"resnet50_v1": 128, "resnet18_v2": 224, "mobilenetv2_1.0": 96, "squeezenet1.1": 224}
PREDICTING = {"vgg11_bn": 64, "mobilenet1.0": 224, "alexnet": 128, "densenet121": 224, "inceptionv3": 299}


def families(rehearsal):
    if rehearsal:
        yield from zoo.checks_of("squeezenet1.1", 224)
        yield from zoo.checks_of("resnet18_v2", 64)
        return
    for model, side in TRAINED.items():
        yield from zoo.checks_of(model, side)
    for model, side in PREDICTING.items():
        yield from zoo.checks_of(model, side, ("prediction",))
