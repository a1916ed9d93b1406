"""Whatever saves a file leaves the earlier one whole when the disk fills up or the process dies."""

import multiprocessing
import signal
from contextlib import contextmanager
from functools import partial

import pytest

import mxnet as mx
from mxnet._core.formats import image_list

resource = pytest.importorskip("resource")


def network(width):
    net = mx.gluon.nn.Dense(width, in_units=2)
    net.initialize()
    net.hybridize()
    trainer = mx.gluon.Trainer(net.collect_params(), "adam")
    with mx.autograd.record():
        net(mx.nd.ones((1, 2))).backward()
    trainer.step(1)
    return net, trainer


def module(width):
    model = mx.mod.Module(
        mx.sym.MakeLoss(mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=width)), label_names=None
    )
    model.bind([("data", (1, 2))])
    model.init_params()
    model.init_optimizer(optimizer="adam")
    model.forward_backward(mx.io.DataBatch([mx.nd.ones((1, 2))]))
    model.update()
    return model


def records(size):
    def save(path):
        writer = mx.recordio.MXIndexedRecordIO(path.with_suffix(".idx"), path, "w")
        for key in range(size):
            writer.write_idx(key, bytes(40))
        writer.close()

    return save


# Each takes a size, and gives a function of a path.
SAVERS = {
    "arrays": lambda size: partial(mx.nd.save, data=mx.nd.ones(20 * size)),
    "graph": lambda size: mx.sym.var("x" * size).save,
    "parameters": lambda size: network(size)[0].save_parameters,
    "parameter dict": lambda size: network(size)[0].collect_params().save,
    "export": lambda size: network(size)[0].export,
    "block": lambda size: network(size)[0].save,
    "trainer states": lambda size: network(size)[1].save_states,
    "checkpoint": lambda size: partial(module(size).save_checkpoint, epoch=1, save_optimizer_states=True),
    "module states": lambda size: module(size).save_optimizer_states,
    "records": records,
    "list": lambda size: lambda path: image_list.write(path, [image_list.ListedImage(0, (1,), "x" * 80 * size)]),
}


@contextmanager
def limited(kind, limit):
    earlier = resource.getrlimit(kind)
    resource.setrlimit(kind, (limit, earlier[1]))
    try:
        yield
    finally:
        resource.setrlimit(kind, earlier)


def contents(folder, pattern="*"):
    return {path.name: path.read_bytes() for path in folder.glob(pattern)}


@pytest.fixture(params=SAVERS)
def second_save(request, tmp_path):
    SAVERS[request.param](1)(tmp_path / "saved é")
    assert contents(tmp_path)
    save = SAVERS[request.param](3)
    return lambda: save(tmp_path / "saved é")


def test_a_full_disk(second_save, tmp_path):
    earlier = contents(tmp_path)
    with pytest.raises((mx.MXNetError, OSError), match="saved é"), limited(resource.RLIMIT_FSIZE, 64):
        second_save()
    assert contents(tmp_path) == earlier


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_death_in_the_middle_of_a_write(second_save, tmp_path):
    def die_while_saving():
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
        with limited(resource.RLIMIT_CORE, 0), limited(resource.RLIMIT_FSIZE, 64):
            second_save()

    earlier = contents(tmp_path)
    child = multiprocessing.get_context("fork").Process(target=die_while_saving, daemon=True)
    child.start()
    child.join(120)
    assert (child.exitcode, contents(tmp_path, "saved*")) == (-signal.SIGXFSZ, earlier)
