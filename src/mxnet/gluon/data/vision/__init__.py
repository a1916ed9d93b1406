"""Image datasets (not built)."""

from mxnet._unbuilt import declare
from mxnet.gluon.data.vision import transforms

declare(globals(), classes="MNIST FashionMNIST CIFAR10 CIFAR100 ImageRecordDataset ImageFolderDataset")
