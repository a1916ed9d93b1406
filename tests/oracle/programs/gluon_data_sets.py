"""The data sets of gluon.data.vision and gluon.contrib.data, on small files."""

import os
import warnings

import mxnet as mx
from mxnet.gluon import data
from mxnet.gluon.contrib.data import text
from mxnet.gluon.data import vision
from tests.oracle import program, raised
from tests.oracle.pictures import picture, scratch_folder, write_records
from tests.oracle.published import expecting, idx_content, random_bytes, written


def _contents(dataset):
    """Each sample, thinned, and the types of its parts."""
    samples = [dataset[index] for index in range(len(dataset))]
    return [
        [image.shape, image[::5, ::7], type(image).__name__, type(label).__name__, label] for image, label in samples
    ]


def _negated(image, label):
    return -image.astype("float32"), -label


@program(cases=["MNIST", "FashionMNIST", "CIFAR10", "CIFAR100", "WikiText2", "WikiText103"])
def published_files(name):
    class Unread(getattr(text if "Wiki" in name else vision, name)):
        def _get_data(self):
            pass

    with scratch_folder():
        made = Unread(".")
    fields = "_train_data", "_train_label", "_test_data", "_test_label", "_archive_file", "_data_file", "_namespace"
    return {field: getattr(made, field, None) for field in fields}


def digits():
    with scratch_folder():
        shapes = {"_train_data": (3, 28, 28), "_train_label": (3,), "_test_data": (2, 28, 28), "_test_label": (2,)}
        files = {name: written(name, idx_content(random_bytes(*shape))) for name, shape in shapes.items()}
        small = expecting(vision.MNIST, **files)
        batch = next(iter(data.DataLoader(small("."), 2)))
        return _contents(small(".")), _contents(small(".", False, _negated)), batch[1], small(".")[1:][1]


@program(cases=["10", "100 coarse", "100 fine"])
def photos(kind):
    base, options = (vision.CIFAR10, {}) if kind == "10" else (vision.CIFAR100, {"fine_label": "fine" in kind})
    with scratch_folder():
        files = [written(name, random_bytes(2, 3073 + (kind != "10")).tobytes()) for name in "abc"]
        small = expecting(base, _train_data=files[:2], _test_data=files[2:])
        return _contents(small(".", **options)), _contents(small(".", train=False, transform=_negated, **options))


def words():
    segments = {"train": " = a title = \n \n b a c b <unk> . \n é a b a\tz\n", "test": " c unseen a \n b b b a \n"}
    with scratch_folder():
        files = {name: written(name, content.encode()) for name, content in segments.items()}
        small = expecting(text.WikiText2, _data_file=files)
        train = small(".", seq_len=4)
        made = train, small(".", "test", train.vocabulary, 3)
        return [[each[:], len(each), sorted(each.frequencies.items()), each.vocabulary.idx_to_token] for each in made]


@program(cases=[0, 1])
def image_records(flag):
    with scratch_folder():
        path = write_records("images", [3, [1, 2], 0.5])
        raw = data.RecordFileDataset(path)
        return {
            "raw": [len(raw), raw.idx_file, mx.recordio.unpack(raw[2])[0].id],
            "images": _contents(vision.ImageRecordDataset(path, flag)),
            "transformed": _contents(vision.ImageRecordDataset(path, flag, _negated)),
            "beyond": raised(lambda: raw[3]),
        }


@program(cases=[0, 1])
def image_folders(flag):
    with scratch_folder(), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for seed, path in enumerate(["dog/b.png", "dog/a.PNG", "cat/z.jpeg", "dog/notes.txt", "empty/", "loose.png"]):
            os.makedirs(os.path.dirname(f"root/{path}"), exist_ok=True)
            if not path.endswith("/"):
                record = mx.recordio.pack_img((0, 0, 0, 0), picture(seed), 3, ".png")
                written(path, mx.recordio.unpack(record)[1], "root")
        made = vision.ImageFolderDataset("root", flag)
        labels = [label for _, label in data.DataLoader(made, 2)]
        changed = _contents(vision.ImageFolderDataset("root", flag, _negated))
        return made.synsets, made.items, _contents(made), changed, labels, raised(vision.ImageFolderDataset, "none")
