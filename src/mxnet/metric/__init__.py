"""Evaluation metrics (not built)."""

from mxnet._unbuilt import declare, register_as

declare(
    globals(),
    classes="EvalMetric CompositeEvalMetric Accuracy TopKAccuracy F1 MCC Perplexity MAE MSE RMSE CrossEntropy "
    "NegativeLogLikelihood PearsonCorrelation PCC Loss CustomMetric",
    functions="check_label_shapes create np",
)
register, alias = register_as(), register_as
