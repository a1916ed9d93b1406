"""Image functions and iterators (not built)."""

from mxnet._unbuilt import declare

declare(
    globals(),
    classes="Augmenter ImageIter ImageDetIter",
    functions="imread imresize imdecode imrotate scale_down copyMakeBorder resize_short fixed_crop random_crop "
    "center_crop color_normalize random_size_crop random_rotate CreateAugmenter CreateDetAugmenter "
    "_get_interp_method",
)
