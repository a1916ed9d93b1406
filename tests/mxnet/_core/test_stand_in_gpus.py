"""With ``gpu_as='cpu'``, a script may name several GPUs."""

import pickle

import pytest

import mxnet as mx
import regluon

pytestmark = pytest.mark.filterwarnings("ignore:mx.gpu.. is computing on the CPU")


@pytest.fixture(autouse=True)
def stand_in():
    with regluon.settings(gpu_as="cpu"):
        yield


def test_gradients_are_summed_over_four_gpus():
    contexts = [mx.gpu(i) for i in range(4)]
    net = mx.gluon.nn.Dense(1, in_units=1, use_bias=False)
    net.initialize(mx.init.One(), ctx=contexts)
    trainer = mx.gluon.Trainer(net.collect_params(), "sgd", {"learning_rate": 1}, kvstore="device")
    with mx.autograd.record():
        outputs = [net(x) for x in mx.gluon.utils.split_and_load(mx.nd.arange(8).reshape(8, 1), contexts)]
    mx.autograd.backward(outputs)
    trainer.step(8)
    assert [(w.context, w.asscalar()) for w in net.weight.list_data()] == [(ctx, 1 - 3.5) for ctx in contexts]
    assert pickle.loads(pickle.dumps(outputs[3])).context == mx.gpu(3)


def test_probing_ends_and_one_gpu_is_counted():
    assert (mx.context.num_gpus(), list(mx.test_utils.list_gpus())) == (1, [0])
    with pytest.raises(mx.MXNetError, match=r"gpu\(0\) to gpu\(15\)"):
        mx.nd.ones(1, mx.gpu(16))
