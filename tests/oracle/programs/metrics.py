"""Metrics: local and global values, names, configurations and errors."""

import numpy as np

import mxnet as mx
from tests.oracle import program, raised


def _scores(classes, size=12):
    return mx.nd.array(np.random.randint(classes, size=size)), mx.nd.softmax(
        mx.nd.array(np.random.randn(size, classes))
    )


def _values():
    return mx.nd.array(np.random.randn(6)), mx.nd.array(np.random.randn(6))


_METRICS = {
    "acc": (lambda: _scores(4), {}),
    "acc of classes": (lambda: (_scores(2)[0], _scores(2)[0]), {}),
    "acc on the last axis": (lambda: [part.reshape(3, 4, -1) for part in _scores(5)], {"axis": -1}),
    "top_k_accuracy": (lambda: _scores(6), {"top_k": 3}),
    "top_k_acc of all classes": (lambda: _scores(3), {"top_k": 3}),
    "f1": (lambda: _scores(2), {}),
    "f1 micro": (lambda: _scores(2), {"average": "micro"}),
    "mcc": (lambda: _scores(2), {}),
    "mcc micro": (lambda: _scores(2), {"average": "micro"}),
    "pcc": (lambda: _scores(5), {}),
    "perplexity": (lambda: _scores(5), {"ignore_label": None}),
    "perplexity ignoring": (lambda: _scores(5), {"ignore_label": 0}),
    "ce": (lambda: _scores(5), {"eps": 0.1}),
    "nll_loss": (lambda: _scores(5), {}),
    **{name: (_values, {}) for name in ("mae", "mse", "rmse", "pearsonr", "loss", "torch", "caffe")},
    "mse of a column": (lambda: (_values()[0], _values()[0].reshape(6, 1)), {}),
}


@program(cases=list(_METRICS), tol=1e-5)
def statistics(case):
    batch, options = _METRICS[case]
    metric = mx.metric.create(case.split()[0], **options)
    seen = [str(metric)]
    for step in ("lists", "arrays", metric.reset_local, "dicts", "lists", metric.reset, "arrays"):
        (label, pred), (label2, pred2) = batch(), batch()
        if step == "lists":
            metric.update([label, label2], [pred, pred2])
        elif step == "arrays":
            metric.update(label, pred)
        elif step == "dicts":
            metric.update_dict({"label": label}, {"output": pred})
        else:
            step()
        seen.append([*metric.get(), *metric.get_global(), float(metric.num_inst)])
    return seen


def composites():
    def gap(label, pred):
        return float(np.abs(label - pred.argmax(1)).sum()), label.size

    metric = mx.metric.create(["acc", ["ce", gap], lambda label, pred: float(pred.max())])
    metric.add(mx.metric.np(gap, name="extra", allow_extra_outputs=True))
    for _ in range(2):
        metric.reset_local()
        metric.update(*([part] for part in _scores(3)))
    return metric.get_name_value(), metric.get_global_name_value(), metric.get_metric(0).name


def arrays_by_name():
    metric = mx.metric.CompositeEvalMetric(output_names=["b", "c"], label_names=["y"])
    metric.add(mx.metric.MAE(output_names=["c"]))
    label, pred = _values()
    metric.update_dict({"x": pred, "y": label}, {"a": label, "b": label, "c": pred})
    return metric.get()


def configurations():
    metric = mx.metric.create(["acc", "f1", "ce", mx.metric.Perplexity(0, label_names=["y"])])
    return str(metric.get_config()), str(mx.metric.create(**metric.get_config()).get_config())


def subclass_without_global_statistics():
    class Count(mx.metric.EvalMetric):
        def update(self, labels, preds):
            self.sum_metric += labels[0].size
            self.num_inst += 1

    metric = Count("count", unit="samples")
    metric.update([mx.nd.ones(3)], None)
    return metric.get_global(), metric.get_global_name_value(), str(metric.get_config())


def errors():
    label, pred = _scores(3)
    calls = [
        lambda: mx.metric.create("unheard of"),
        lambda: mx.metric.TopKAccuracy(1),
        lambda: mx.metric.F1().update([label], [pred]),
        lambda: mx.metric.Accuracy().update([label, label], [pred]),
        lambda: mx.metric.Accuracy().update([label[:3]], [pred]),
        lambda: mx.metric.CrossEntropy().update([label[:3]], [pred]),
        lambda: mx.metric.Perplexity(None).update([label[:3]], [pred]),
        lambda: mx.metric.PearsonCorrelation().update([label], [pred]),
        lambda: mx.metric.np(max).get_config(),
    ]
    return [raised(call) for call in calls]
