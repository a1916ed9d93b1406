"""Dive into Deep Learning's package: its models and training loops, on made-up data from seeded weights."""

import importlib
import random
import zlib

import numpy

import mxnet as mx
from mxnet import autograd, gluon, np, npx
from mxnet.gluon import nn, rnn
from tests.oracle import program
from tests.oracle.clients._applications import call

TEXT = "the time traveller met a traveller at the mill " * 2
PAIRS = "\n".join(f"{source}\t{source.upper()[::-1]}" for source in ["a b", "b c a", "c", "a c b b"] * 2)


class _Seeded(mx.init.Initializer):
    """Draws from NumPy, since the two engines' own generators give different numbers."""

    def __init__(self, key):
        super().__init__(key=key)
        self.seed = zlib.crc32(key.encode())

    def _init_weight(self, _, weight):
        spread = numpy.sqrt(3 / numpy.prod(weight.shape[1:]))
        weight[:] = np.array(numpy.random.RandomState(self.seed).uniform(-spread, spread, weight.shape))


def _seeded(net):
    # A parameter's own initializer wins over the one that d2l's training loops pass.
    for key, param in net._collect_params_with_prefix().items():
        param.init = param.init or _Seeded(key)
    net.initialize(force_reinit=True)
    return net


def _normal(*shape, scale=1):
    return np.array(numpy.random.normal(0, scale, shape), dtype="float32")


def _sizes(net):
    return {key: np.abs(param.data()).mean() for key, param in net._collect_params_with_prefix().items()}


def _curves(d2l):
    """What a training loop has plotted."""
    return [[float(value) for value in line.get_ydata()] for line in d2l.plt.gca().lines]


def _classes(count, *shape):
    """Examples of three classes, each scattered around a pattern."""
    labels = np.array(numpy.arange(count) % 3, dtype="int32")
    return _normal(3, *shape)[labels] + _normal(count, *shape, scale=0.3), labels


def _stack(*layers):
    net = nn.Sequential()
    net.add(*layers)
    return net


def _fit(d2l, model, data, epochs=2, **options):
    """Train with the classes of d2l 1, and return the curves on the model's board."""
    model.board.display = False
    d2l.Trainer(epochs, **options).fit(model, data)
    return {label: [float(point.y) for point in points] for label, points in model.board.data.items()}


def _data_module(d2l, arrays, batch_size):
    data = d2l.DataModule()
    data.batch_size = batch_size
    data.get_dataloader = lambda train: data.get_tensorloader(arrays, train)
    return data


def _regression(d2l):
    features = _normal(8, 2)
    targets = np.dot(features, np.array([[2], [-3]])) + 4
    weight, bias = _normal(2, 1), np.zeros(1)
    weight.attach_grad()
    bias.attach_grad()
    batches = d2l.load_array((features, targets), 4)
    for x, y in [*batches, *batches]:
        with autograd.record():
            loss = d2l.squared_loss(d2l.linreg(x, weight, bias), y)
        loss.backward()
        d2l.sgd([weight, bias], 0.3, 4)
    return weight, bias, d2l.evaluate_loss(lambda x: d2l.linreg(x, weight, bias), batches, d2l.squared_loss)


def _regression_classes(d2l):
    data = d2l.SyntheticRegressionData(np.array([2, -3]), 4, num_train=8, num_val=4, batch_size=4)
    data.X = _normal(12, 2)
    data.y = np.dot(data.X, data.w.reshape(-1, 1)) + data.b
    scratch, concise = d2l.LinearRegressionScratch(2, lr=0.3), _seeded(d2l.LinearRegression(lr=0.3))
    scratch.w[:] = _normal(2, 1)
    return _fit(d2l, scratch, data), scratch.w, scratch.b, _fit(d2l, concise, data), concise.get_w_b()


def _perceptron():
    return _stack(nn.Dense(8, activation="relu"), nn.Dropout(0), nn.Dense(3))


def _mlp(d2l):
    net, batches = _seeded(_perceptron()), d2l.load_array(_classes(12, 1, 3, 3), 4)
    trainer = gluon.Trainer(net.collect_params(), "sgd", {"learning_rate": 0.3})
    d2l.train_ch3(net, batches, batches, gluon.loss.SoftmaxCrossEntropyLoss(), 6, trainer)
    return _curves(d2l), _sizes(net)


def _mlp_classes(d2l):
    model = d2l.Classifier()
    model.net, model.lr = _perceptron(), 0.3
    return _fit(d2l, _seeded(model), _data_module(d2l, _classes(12, 1, 3, 3), 4)), _sizes(model)


def _lenet(d2l):
    stages = [(nn.Conv2D(channels, 3, activation="sigmoid"), nn.AvgPool2D()) for channels in (2, 4)]
    net = _seeded(_stack(*stages[0], *stages[1], nn.Dense(6, activation="sigmoid"), nn.Dense(3)))
    batches = d2l.load_array(_classes(10, 1, 14, 14), 2)
    d2l.train_ch6(net, batches, batches, 1, 0.5, d2l.try_gpu())
    return _curves(d2l), _sizes(net)


def _lenet_classes(d2l):
    model = _seeded(d2l.LeNet(lr=0.1, num_classes=3))
    return _fit(d2l, model, _data_module(d2l, _classes(6, 1, 16, 16), 3)), _sizes(model)


def _resnet(d2l):
    blocks = [d2l.Residual(4), d2l.Residual(8, use_1x1conv=True, strides=2)]
    if hasattr(d2l, "ResNeXtBlock"):
        blocks.append(d2l.ResNeXtBlock(8, groups=4, bot_mul=1))
    net = _seeded(_stack(nn.Conv2D(4, 3, padding=1), *blocks, nn.GlobalAvgPool2D(), nn.Dense(3)))
    batches = d2l.load_array(_classes(20, 1, 6, 6), 4)
    trainer = gluon.Trainer(net.collect_params(), "sgd", {"learning_rate": 0.05, "momentum": 0.9})
    d2l.train_ch13(net, batches, batches, gluon.loss.SoftmaxCrossEntropyLoss(), trainer, 1, [npx.cpu()])
    return _curves(d2l), _sizes(net)


def _rnn(d2l):
    vocab, results = d2l.Vocab(list(TEXT)), {}
    for layer in (rnn.RNN(6), rnn.GRU(6), rnn.LSTM(6, 2)):
        net = _seeded(d2l.RNNModel(layer, len(vocab)))
        trainer = gluon.Trainer(net.collect_params(), "sgd", {"learning_rate": 1})
        batches = d2l.seq_data_iter_sequential(vocab[list(TEXT)], 4, 5)
        loss = gluon.loss.SoftmaxCrossEntropyLoss()
        perplexity, _ = d2l.train_epoch_ch8(net, batches, loss, trainer.step, npx.cpu(), False)
        results[type(layer).__name__] = perplexity, d2l.predict_ch8("the", 4, net, vocab, npx.cpu()), _sizes(net)
    return results


def _rnn_classes(d2l):
    d2l.TimeMachine._download = lambda _: TEXT
    data = d2l.TimeMachine(batch_size=4, num_steps=5, num_train=8, num_val=4)
    scratch = d2l.RNNLMScratch(d2l.RNNScratch(len(data.vocab), 6), len(data.vocab), lr=1)
    for weight in scratch.get_scratch_params():
        weight[:] = _normal(*weight.shape, scale=0.3)
    concise = [_seeded(d2l.RNNLM(layer, len(data.vocab), lr=1)) for layer in (d2l.RNN(6), d2l.GRU(6, 2))]
    return [
        (_fit(d2l, model, data, gradient_clip_val=0.5), model.predict("the", 4, data.vocab, npx.cpu()))
        for model in (scratch, *concise)
    ]


class _Decoder(nn.Block):
    """The package has encoders but no decoder. This one attends to the source from a GRU's outputs."""

    def __init__(self, words, attention):
        super().__init__()
        self.embed, self.gru = nn.Embedding(words, 4), rnn.GRU(8, layout="NTC")
        self.attend, self.scores = attention, nn.Dense(words, flatten=False)

    def init_state(self, encoded, lengths):
        source = encoded[0].swapaxes(0, 1) if isinstance(encoded, tuple) else encoded
        return source, lengths, [source[None, :, 0]]

    def forward(self, tokens, state):
        source, lengths, hidden = state
        queries, hidden = self.gru(self.embed(tokens), hidden)
        attended = self.attend(queries, source, source, lengths)
        return self.scores(np.concatenate([queries, attended], axis=-1)), (source, lengths, hidden)


def _recurrent_pair(d2l, sources, targets):
    return d2l.Seq2SeqEncoder(sources, 4, 8, 2), _Decoder(targets, d2l.AdditiveAttention(4, 0))


def _transformer_pair(d2l, sources, targets):
    return d2l.TransformerEncoder(sources, 8, 12, 2, 2, 0), _Decoder(targets, d2l.MultiHeadAttention(8, 2, 0))


def _translation(d2l, pair):
    d2l.read_data_nmt = lambda: PAIRS
    batches, sources, targets = d2l.load_data_nmt(8, 5)
    net = _seeded(d2l.EncoderDecoder(*pair(d2l, len(sources), len(targets))))
    d2l.train_seq2seq(net, batches, 0.02, 10, targets, npx.cpu())
    return _curves(d2l), d2l.predict_seq2seq(net, "b c a", sources, targets, 5, npx.cpu())[0], _sizes(net)


def _translation_classes(d2l, pair):
    d2l.MTFraEng._download = lambda _: PAIRS
    data = d2l.MTFraEng(batch_size=3, num_steps=5, num_train=6, num_val=2)
    encoder, decoder = pair(d2l, len(data.src_vocab), len(data.tgt_vocab))
    model = _seeded(d2l.Seq2Seq(encoder, decoder, data.tgt_vocab["<pad>"], lr=0.02))
    curves = _fit(d2l, model, data, gradient_clip_val=1)
    return curves, model.predict_step(data.build(["b c a"], ["a c b"]), npx.cpu(), 4)[0], _sizes(model)


def _bert(d2l):
    sentences = [" ".join(random.choices("abcd", k=random.randint(2, 5))) for _ in range(16)]
    data = d2l._WikiTextDataset([sentences[:4], sentences[4:8], sentences[8:]], 12)
    net = _seeded(d2l.BERTModel(len(data.vocab), 8, 12, 2, 2, 0, max_len=12))
    devices = [npx.cpu(0), npx.cpu(1)]
    net.collect_params().reset_ctx(devices)
    trainer, losses = gluon.Trainer(net.collect_params(), "sgd", {"learning_rate": 0.1}), []
    for batch in gluon.data.DataLoader(data, 4, shuffle=True, last_batch="discard"):
        shards = [gluon.utils.split_and_load(part, devices) for part in batch]
        with autograd.record():
            losses.append(d2l._get_batch_loss_bert(net, gluon.loss.SoftmaxCELoss(), len(data.vocab), *shards))
        autograd.backward(losses[-1][-1])
        trainer.step(1)
    return losses, _sizes(net)


def _ssd(d2l):
    net = _seeded(_stack(nn.Conv2D(4, 3, padding=1), nn.BatchNorm(), nn.MaxPool2D(), nn.Conv2D(3 * 7, 3, padding=1)))
    images = _normal(2, 3, 6, 6)
    # Odd numbers, so that no two anchors overlap a box equally.
    boxes = np.array([[[0, 0.03, 0.08, 0.41, 0.37], [1, 0.45, 0.31, 0.97, 0.88]]] * 2)
    boxes[1, :, 1:] *= 0.83

    def predict():
        maps = net(images)
        rows = maps.transpose(0, 2, 3, 1).reshape(2, -1, 7)
        return d2l.multibox_prior(maps, [0.4, 0.7], [1, 2]), rows[..., :3], rows[..., 3:].reshape(2, -1)

    trainer, losses = gluon.Trainer(net.collect_params(), "sgd", {"learning_rate": 0.2, "wd": 5e-4}), []
    for _ in range(3):
        with autograd.record():
            anchors, scores, shifts = predict()
            offsets, masks, classes = d2l.multibox_target(anchors, boxes)
            loss = gluon.loss.SoftmaxCELoss()(scores, classes) + gluon.loss.L1Loss()(shifts * masks, offsets * masks)
        loss.backward()
        trainer.step(2)
        losses.append(loss)
    anchors, scores, shifts = predict()
    found = d2l.multibox_detection(npx.softmax(scores).transpose(0, 2, 1), shifts, anchors, 0.3, 0.2)
    return losses, classes, offsets, found, _sizes(net)


def _gan(d2l):
    nets = [_seeded(_stack(nn.Dense(4, activation="tanh"), nn.Dense(width))) for width in (1, 2)]
    trainers = [gluon.Trainer(net.collect_params(), "adam", {"learning_rate": 0.05}) for net in nets]
    loss, losses = gluon.loss.SigmoidBCELoss(), []
    for _ in range(2):
        real, noise = _normal(4, 2) + 2, _normal(4, 2)
        losses += [d2l.update_D(real, noise, *nets, loss, trainers[0]), d2l.update_G(noise, *nets, loss, trainers[1])]
    return losses, [_sizes(net) for net in nets]


COMMON = {"ResNet": _resnet, "BERT": _bert, "SSD": _ssd, "GAN": _gan}
MODELS = {
    "d2l-0": {
        "regression": _regression,
        "MLP": _mlp,
        "LeNet": _lenet,
        "RNN": _rnn,
        "seq2seq": lambda d2l: _translation(d2l, _recurrent_pair),
        "Transformer": lambda d2l: _translation(d2l, _transformer_pair),
        **COMMON,
    },
    "d2l-1": {
        "regression": _regression_classes,
        "MLP": _mlp_classes,
        "LeNet": _lenet_classes,
        "RNN": _rnn_classes,
        "seq2seq": lambda d2l: _translation_classes(d2l, _recurrent_pair),
        "Transformer": lambda d2l: _translation_classes(d2l, _transformer_pair),
        **COMMON,
    },
}


def _train_all(application):
    """One process trains every model, since starting it takes longer than they do."""
    d2l = importlib.import_module("d2l.mxnet")
    d2l.plt.switch_backend("agg")
    d2l.use_svg_display = lambda: None  # it would start an IPython shell, which writes to the home folder
    npx.set_np()
    results = {}
    for name, train in MODELS[application].items():
        random.seed(0)
        numpy.random.seed(0)
        results[name] = train(d2l)
    return results


@program(cases=list(MODELS), tol=(1e-3, 1e-4))
def trained(application):
    return call(application, _train_all, application)
