"""Live charts with Bokeh. They are not built: a call raises NotBuiltError."""

from mxnet._unbuilt import declare_submodule

declare_submodule(
    globals(),
    "callback",
    classes="LiveBokehChart LiveLearningCurve LiveTimeSeries PandasLogger",
    functions="args_wrapper",
)
