"""gluon.data: data sets, samplers and the loader."""

import collections
import warnings

import numpy as np

import mxnet as mx
from mxnet.gluon import contrib, data
from mxnet.gluon.data import dataloader
from tests.oracle import program, raised


def _samples(dataset):
    return [dataset[index] for index in range(len(dataset))]


def _described(value):
    """With the types and contexts, which a comparison of values would overlook."""
    if isinstance(value, (list, tuple)):
        return [type(value).__name__, *map(_described, value)]
    return [type(value).__name__, str(getattr(value, "context", "")), value]


def array_data_sets():
    columns = mx.nd.arange(6).reshape(3, 2), mx.nd.arange(3, dtype="int32"), np.arange(3.0), ["a", "b", "c"]
    return {
        "several": _described(data.ArrayDataset(*columns)[-1]),
        "one": _described(data.ArrayDataset(columns[0])[1]),
        "slice": data.ArrayDataset(*columns)[1:],
        "nested": _samples(data.ArrayDataset(data.SimpleDataset([1, 2]), data.ArrayDataset([3, 4], [5, 6]))),
        "iterated": list(data.ArrayDataset([1, 2], [3, 4])),
        "errors": [raised(data.ArrayDataset), raised(data.ArrayDataset, [1], [1, 2]), raised(len, data.Dataset())],
    }


@program(cases=[True, False])
def transforming(lazy):
    calls = []

    def double(value):
        calls.append(value)
        return 2 * value

    pairs, singles = data.ArrayDataset([1, 2], [3, 4]), data.SimpleDataset([[5], [6]])
    made = [
        pairs.transform_first(double, lazy),
        singles.transform_first(double, lazy),
        singles.transform(double, lazy).transform(len),
        pairs.transform(lambda first, second: first + second, lazy),
    ]
    return list(calls), [_described(_samples(each)) for each in made], [type(each).__name__ for each in made]


def selecting():
    numbers = data.SimpleDataset(list(range(10)))
    return {
        "filter": _samples(numbers.transform(lambda x: x * 3).filter(lambda x: x % 2)),
        "filter of pairs": _samples(data.ArrayDataset([1, 5], [2, 3]).filter(lambda pair: pair[0] < pair[1])),
        "shards": [[_samples(numbers.shard(count, index)) for index in range(count)] for count in (1, 3, 4, 12)],
        "take": [_samples(numbers.take(count)) for count in (0, 3, 20, None)],
        "sample": _samples(numbers.sample(data.RandomSampler(6))),
        "errors": [raised(numbers.shard, *each) for each in ((2, 2), (0, 0), (2, -1))],
        "negative count": raised(lambda: len(numbers.take(-1))),
        "no sampler": raised(numbers.sample, [1]),
    }


def samplers():
    made = [
        data.SequentialSampler(3),
        data.SequentialSampler(3, start=5),
        data.RandomSampler(7),
        data.RandomSampler(0),
        data.FilterSampler(lambda x: x > 2, data.SimpleDataset([5, 1, 3])),
        contrib.data.IntervalSampler(13, 3),
    ]
    passes = [[len(each), [int(index) for _ in range(2) for index in each]] for each in made]
    return passes, list(contrib.data.IntervalSampler(13, 3, False)), raised(contrib.data.IntervalSampler, 3, 4)


@program(cases=["keep", "discard", "rollover"])
def last_batches(rule):
    made = [data.BatchSampler(data.SequentialSampler(length), 3, rule) for length in (0, 2, 6, 7)]
    return [[[len(each), list(each)] for _ in range(4)] for each in made]


@program(cases=["here", "processes", "threads", "pinned", "first version"])
def batches(where):
    options = {
        "processes": {"num_workers": 2, "prefetch": 1},
        "threads": {"num_workers": 2, "thread_pool": True},
        "pinned": {"pin_memory": True, "pin_device_id": 1},
    }.get(where, {})
    dataset = data.ArrayDataset(
        mx.nd.arange(10).reshape(5, 2).astype("float16"),
        np.arange(15, dtype="uint8").reshape(5, 3),
        list(range(5)),
        [index / 2 for index in range(5)],
        [(np.int32(index), [index, 1.5]) for index in range(5)],
    )
    loader = (dataloader.DataLoaderV1 if where == "first version" else data.DataLoader)(dataset, 2, True, **options)
    return len(loader), [_described(list(loader)) for _ in range(2)]


def _in_many_forms(samples):
    shared = mx.nd.array(samples, ctx=mx.Context("cpu_shared", 0))
    return shared, [mx.nd.array(samples), np.array(samples)], "text", len(samples)


@program(cases=[0, 2])
def own_batches(workers):
    loader = data.DataLoader(range(5), batch_sampler=[[4, 0], [1]], batchify_fn=_in_many_forms, num_workers=workers)
    return _described(list(loader))


@program(cases=[0, 2])
def passes_begun_ahead(workers):
    loader = data.DataLoader(range(5), 2, last_batch="discard", num_workers=workers, auto_reload=True)
    first = list(loader), list(loader)
    loader.clean()
    loader.refresh()
    return first, list(loader)


def batching_functions():
    samples = [(mx.nd.ones((2,)), 1), (mx.nd.zeros((2,)), 2)]
    batch = dataloader.default_batchify_fn(samples)
    moved = dataloader._as_in_context((batch, "text"), mx.cpu(1))
    return _described([batch, dataloader.default_mp_batchify_fn(samples), moved])


@program(cases=["cpu_shared", "cpu_pinned"])
def results_from_batches_are_on_the_cpu(kind):
    batch, plain, net = mx.nd.ones((2, 3), mx.Context(kind, 0)), mx.nd.ones((2, 3)), mx.gluon.nn.Dense(2)
    net.initialize()
    results = [batch + 1.0, batch * batch, batch - plain, batch.T, batch[[0]], batch.expand_dims(0), net(batch)]
    batch += plain
    return [str(each.context) for each in (*results, batch, batch[0], batch.reshape(-1), batch.copy())]


def loader_errors():
    def loading(*args, **options):
        return raised(lambda: list(data.DataLoader(*args, **options)))

    ragged = [mx.nd.ones(1), mx.nd.ones(2)]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return [
            loading([1]),
            loading([1], 1, shuffle=True, sampler=[0]),
            loading([1], 1, batch_sampler=[[0]]),
            loading([1], last_batch="keep", batch_sampler=[[0]]),
            loading([1], 2, last_batch="pad"),
            loading([1], 1, timeout=0),
            loading([1], batch_sampler=[[1]], num_workers=1),
            loading(ragged, 2),
            loading([1], batch_sampler=[[]]),
        ]


def vocabularies():
    counts = mx.contrib.text.utils.count_tokens_from_str(" c b B\n\na c <unk> c <pad>\tz b\n", to_lower=False)
    more = mx.contrib.text.utils.count_tokens_from_str("A;b,,a", ";", ",", True, collections.Counter("b"))
    make = mx.contrib.text.vocab.Vocabulary
    made = [make(), make(counts), make(counts, 2, reserved_tokens=["b"]), make(counts, None, 2, "c", ["<eos>"])]
    return {
        "counts": [sorted(counts.items()), sorted(more.items())],
        "contents": [[len(v), v.idx_to_token, v.token_to_idx, v.unknown_token, v.reserved_tokens] for v in made],
        "look-ups": [made[1].to_indices("b"), made[1].to_indices(["c", "?"]), made[1].to_tokens([1, 0])],
        "errors": [
            raised(made[1].to_tokens, 100),
            raised(make, counts, min_freq=0),
            raised(make, counts, reserved_tokens=["a", "a"]),
            raised(make, counts, reserved_tokens=["<unk>"]),
            raised(make, {"a": 1}),
        ],
    }
