"""The layers of gluon.contrib.cnn, and the names that the detection operators have in graphs."""

import mxnet as mx
from tests.oracle import program
from tests.oracle.blocks import graph_nodes, normal

OPTIONS = [
    {},
    {"kernel_size": 3, "padding": 1, "groups": 2, "num_deformable_group": 2, "in_channels": 4, "activation": "relu"},
    {"kernel_size": (2, 3), "strides": 2, "dilation": (2, 1), "use_bias": False, "offset_use_bias": False},
]


@program(cases=["DeformableConvolution", "ModulatedDeformableConvolution"], tol=1e-4)
def layer(name):
    results = []
    for options in OPTIONS:
        block = getattr(mx.gluon.contrib.cnn, name)(2, **options)
        shapes = [(key, list(value.shape)) for key, value in block.collect_params().items()]
        text, x = repr(block), mx.nd.array(normal(1, 4, 4, 5))
        block.initialize()
        block(x)
        for parameter in block.collect_params().values():
            parameter.set_data(normal(*parameter.shape) / 3)
        eager = block(x)
        block.hybridize()
        results.append([shapes, text, repr(block), eager, block(x), graph_nodes(block(mx.sym.var("x")))])
    return results


def arguments_and_outputs():
    contrib, parts = mx.sym.contrib, {"spatial_scale": 1, "output_dim": 1, "pooled_size": 2, "group_size": 2}
    symbols = [
        *(getattr(contrib, name)() for name in ("box_nms", "box_iou", "box_encode", "box_decode", "MultiProposal")),
        *(getattr(contrib, f"MultiBox{name}")() for name in ("Prior", "Target", "Detection")),
        contrib.bipartite_matching(threshold=0),
        contrib.Proposal(output_score=True),
        contrib.ROIAlign(pooled_size=(2, 2), spatial_scale=1),
        contrib.DeformablePSROIPooling(**parts),
        contrib.DeformablePSROIPooling(**parts, no_trans=True),
        contrib.ModulatedDeformableConvolution(kernel=(1, 1), num_filter=1, no_bias=True),
        mx.sym.SpatialTransformer(transform_type="affine", sampler_type="bilinear"),
        mx.sym.Correlation(),
    ]
    return [[symbol.list_arguments(), symbol.list_outputs()] for symbol in symbols]
