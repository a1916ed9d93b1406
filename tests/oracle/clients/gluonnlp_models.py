"""GluonNLP 0.10.0: small models with seeded weights, and training with its optimizer, losses and loaders."""

import importlib
import tempfile

import numpy as np

import mxnet as mx
from mxnet import gluon
from tests.oracle import program

WORDS = 12
MODES = ["eager", "hybridized"]


def _nlp():
    return importlib.import_module("gluonnlp")


def _tokens(*shape):
    return mx.nd.array(np.random.randint(WORDS, size=shape))


def _ready(net, mode, *inputs):
    net.initialize()
    net(*inputs)
    for name, param in sorted(net.collect_params().items()):
        if param.grad_req != "null":
            param.set_data(mx.nd.array(np.random.normal(name.endswith("gamma"), 0.4, param.shape)))
    net.hybridize(mode == "hybridized", static_alloc=True)
    return net


def _sums(net):
    return {name: param.data().abs().sum() for name, param in net.collect_params().items()}


def _bert(dropout, **options):
    sizes = {"num_layers": 2, "units": 8, "hidden_size": 12, "max_length": 8, "num_heads": 2}
    encoder = _nlp().model.BERTEncoder(**sizes, dropout=dropout, **options)
    return _nlp().model.BERTModel(encoder, WORDS, token_type_vocab_size=2, units=8, embed_size=8)


def _bert_inputs():
    return _tokens(2, 4), _tokens(2, 4) % 2, mx.nd.array([4, 2]), mx.nd.array([[1, 3], [0, 1]])


@program(cases=MODES, tol=1e-4)
def bert_outputs(mode):
    inputs = _bert_inputs()
    net = _ready(_bert(0.1, output_attention=True), mode, *inputs)
    return net(*inputs), list(net._collect_params_with_prefix())


@program(tol=1e-4)
def exported_bert():
    inputs = _bert_inputs()
    net = _ready(_bert(0.1), "hybridized", *inputs)
    net(*inputs)
    with tempfile.TemporaryDirectory() as folder:
        net.export(f"{folder}/bert")
        names = [f"data{index}" for index in range(4)]
        loaded = gluon.SymbolBlock.imports(f"{folder}/bert-symbol.json", names, f"{folder}/bert-0000.params")
    return loaded(*inputs)


@program(cases=MODES, tol=1e-3)
def bert_training(mode):
    nlp = _nlp()
    lengths = np.random.randint(3, 8, size=8)
    samples = [(np.random.randint(WORDS, size=n), np.arange(n) // 4, n, [0, n - 1], n % 2) for n in lengths]
    pad, stack = nlp.data.batchify.Pad(pad_val=0, dtype="float32"), nlp.data.batchify.Stack("float32")
    loader = gluon.data.DataLoader(
        gluon.data.SimpleDataset(samples),
        batch_sampler=nlp.data.FixedBucketSampler(lengths, batch_size=3, num_buckets=2),
        batchify_fn=nlp.data.batchify.Tuple(pad, pad, stack, stack, stack),
    )
    net = _ready(_bert(0), mode, *_bert_inputs())
    trainer = gluon.Trainer(net.collect_params(), "bertadam", {"learning_rate": 0.01, "wd": 0.01, "epsilon": 1e-4})
    loss, accuracy, history = gluon.loss.SoftmaxCELoss(), nlp.metric.MaskedAccuracy(), []
    for batch in [*loader, *loader]:
        tokens, segments, length, positions, label = (part.as_in_context(mx.cpu()) for part in batch)
        hidden_words = tokens.take(positions[0], axis=1)
        with mx.autograd.record():
            _, _, following, words = net(tokens, segments, length, positions)
            total = loss(following, label).mean() + loss(words, hidden_words).mean()
        total.backward()
        trainer.allreduce_grads()
        history += [total, nlp.utils.clip_grad_global_norm(net.collect_params().values(), 1)]
        trainer.update(1)
        accuracy.update([label], [following])
    return history, float(accuracy.get()[1]), _sums(net)


# GluonNLP can hybridize only the training variant.
@program(cases=["plain eager", "train hybridized"], tol=1e-4)
def language_model_outputs(case):
    words, (variant, mode) = _tokens(3, 2), case.split()
    models = _nlp().model.train if variant == "train" else _nlp().model
    net = _ready(models.StandardRNN("lstm", WORDS, 4, 4, 2, 0.5, tie_weights=True), mode, words)
    first = net(words, net.begin_state(batch_size=2))
    return first, net(_tokens(2, 2), first[1]), repr(net)


@program(cases=[f"{kind} {mode}" for kind in ("standard", "awd") for mode in MODES], tol=1e-3)
def language_model_training(case):
    nlp, (kind, mode) = _nlp(), case.split()
    text = [f"w{number}" for number in np.random.randint(WORDS - 4, size=40)]
    vocab = nlp.Vocab(nlp.data.count_tokens(text))
    batches = nlp.data.batchify.CorpusBPTTBatchify(vocab, 5, 2, last_batch="discard")(gluon.data.SimpleDataset(text))
    if kind == "awd":
        net = nlp.model.train.AWDRNN("lstm", WORDS, 4, 5, 2, True, 0, 0, 0, 0, 0)
    else:
        net = nlp.model.train.StandardRNN("lstm", WORDS, 4, 5, 2, 0)
    _ready(net, mode, _tokens(5, 2))
    trainer = gluon.Trainer(net.collect_params(), "sgd", {"learning_rate": 0.5})
    loss, smoothness = gluon.loss.SoftmaxCELoss(), nlp.loss.TemporalActivationRegularizationLoss(1)
    size = nlp.loss.ActivationRegularizationLoss(2)

    def detached(states):
        return [detached(state) for state in states] if isinstance(states, list | tuple) else states.detach()

    states, history = net.begin_state(batch_size=2), []
    for words, following in batches:
        with mx.autograd.record():
            scores, states, raw, _ = net(words, detached(states))
            total = loss(scores, following).mean() + smoothness(*raw) + size(*raw)
        total.backward()
        gradients = [param.grad() for param in net.collect_params().values()]
        history += [total, float(gluon.utils.clip_global_norm(gradients, 0.25))]
        trainer.step(1)
    return history, _sums(net)


@program(cases=MODES, tol=1e-4)
def weight_drop(mode):
    words = _tokens(3, 2)
    net = _ready(_nlp().model.train.AWDRNN("lstm", WORDS, 4, 8, 2, True, 0, 0.5, 0, 0, 0), mode, words)
    with mx.autograd.record():
        scores = net(words)[0]
    scores.backward()
    gradient = net.encoder[0].l0_h2h_weight.grad()
    return net(words)[0], bool(0.3 < (gradient == 0).mean().asscalar() < 0.7)


@program(cases=MODES, tol=1e-3)
def translation(mode):
    nlp = _nlp()
    vocab = nlp.Vocab(nlp.data.count_tokens("abcdefgh"))
    sizes = {"num_layers": 1, "units": 4, "hidden_size": 6, "num_heads": 2, "max_src_length": 6, "max_tgt_length": 6}
    encoder, decoder, one_step = nlp.model.transformer.get_transformer_encoder_decoder(**sizes)
    net = nlp.model.translation.NMTModel(vocab, vocab, encoder, decoder, one_step, embed_size=4, tie_weights=True)
    inputs = _tokens(2, 4), _tokens(2, 3), mx.nd.array([4, 2]), mx.nd.array([2, 3])
    _ready(net, mode, *inputs)
    smoothing, loss = nlp.loss.LabelSmoothing(units=WORDS), nlp.loss.MaskedSoftmaxCELoss(sparse_label=False)
    with mx.autograd.record():
        losses = loss(net(*inputs)[0], smoothing(inputs[1]), inputs[3])
    losses.backward()

    def next_word(word, states):
        scores, states, _ = net.decode_step(word, states)
        return scores.log_softmax(), states

    states = decoder.init_state_from_encoder(net.encode(inputs[0], valid_length=inputs[2])[0], inputs[2])
    search = nlp.model.BeamSearchSampler(2, next_word, vocab[vocab.eos_token], max_length=4)
    return losses, net.src_embed[0].weight.grad(), search(_tokens(2), states)


@program(cases=MODES, tol=1e-4)
def bidirectional_language_encoder(mode):
    net = _nlp().model.BiLMEncoder("lstmpc", 2, 2, 3, proj_size=2, cell_clip=0.5, proj_clip=0.2)
    steps, mask = mx.nd.array(np.random.normal(size=(3, 2, 2))), mx.nd.array([[1, 1, 1], [1, 1, 0]])
    _ready(net, mode, steps, net.begin_state(mx.nd.zeros, batch_size=2), mask)
    return net(steps, net.begin_state(mx.nd.zeros, batch_size=2), mask)


@program(cases=MODES, tol=1e-4)
def character_convolutions(mode):
    net = _nlp().model.ConvolutionalEncoder(3, (2, 3), (1, 2), num_highway=2, output_size=2)
    characters = mx.nd.array(np.random.normal(size=(4, 2, 3)))
    return _ready(net, mode, characters)(characters)


@program(cases=[0, 1])
def sharded_loading(workers):
    nlp = _nlp()
    sentences = [np.arange(length, dtype="int32") for length in np.random.randint(1, 6, size=8)]
    sampler = nlp.data.FixedBucketSampler(list(map(len, sentences)), batch_size=2, num_buckets=2, num_shards=2)
    pad = nlp.data.batchify.Pad(pad_val=-1, ret_length=True)
    return list(nlp.data.ShardedDataLoader(sentences, batch_sampler=sampler, batchify_fn=pad, num_workers=workers))
