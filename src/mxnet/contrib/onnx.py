"""Import from and export to ONNX. It is not built: a call raises NotBuiltError."""

from mxnet._unbuilt import declare, declare_submodule

declare(globals(), functions="export_model get_model_metadata import_model import_to_gluon")
declare(globals(), functions="get_model_metadata_ import_model_ import_to_gluon_")
_importer = declare_submodule(globals(), "onnx2mx")
declare_submodule(_importer, "import_model", functions="get_model_metadata import_model")
declare_submodule(_importer, "import_to_gluon", functions="import_to_gluon")
declare_submodule(_importer, "import_onnx", classes="GraphProto")
