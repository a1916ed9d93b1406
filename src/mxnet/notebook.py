"""Live charts with Bokeh. They are not built: a call raises NotBuiltError."""

from mxnet._unbuilt import declare, declare_submodule

declare(globals(), classes="Bokeh_Failed_To_Import bokeh")
declare_submodule(
    globals(),
    "callback",
    classes="LiveBokehChart LiveLearningCurve LiveTimeSeries PandasLogger",
    functions="args_wrapper",
)
