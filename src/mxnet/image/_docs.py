"""Passages that the docstrings of image functions, augmenters and iterators share."""

SRC = """
src
    An NDArray of shape (height, width, channels).
"""

SIZE = """
size
    The result's (width, height), in pixels.
"""

INTERP = """
interp
    How to resize: 0 is nearest, 1 bilinear, 2 bicubic, 3 by area, 4 Lanczos, 9 chosen by size and 10 at random.
"""

AREA = """
area
    The range of the crop's share of the image, or one number for the least share.
ratio
    The range of the crop's width over its height. It is drawn uniformly in its logarithm.
**kwargs
    Only ``min_area``, the old name of ``area``.
"""

CROP_RESULT = """
image : NDArray
    The crop, of shape (height, width, channels) for the given ``size``.
box : tuple
    Its (x, y, width, height) in ``src``.
"""

ZOOM = """
zoom_in
    Enlarge so that no corner is empty. Otherwise empty corners are 0.
zoom_out
    Shrink so that the whole image stays in view. It excludes ``zoom_in``.
"""

JITTER = """
brightness, contrast, saturation
    Multiply each by a random factor within so much of 1. 0 leaves it as it is.
"""

STANDARD = """
data_shape
    The (channels, height, width) of a batch's images. The augmenters themselves keep channels last.
resize
    If positive, first resize in proportion so that the shorter side has this length.
rand_mirror
    Swap left and right with probability 0.5.
mean, std
    What to subtract and then divide by: an array of 1 or 3 values, True for ImageNet's, or None for nothing.
hue
    Turn the hue by up to so many half turns either way.
pca_noise
    The standard deviation of noise along the principal components of ImageNet's colours.
rand_gray
    The probability of making the image grey.
inter_method
    How to resize, as ``interp`` of ``resize_short``.
"""

BOX_CROP = """
min_object_covered
    Every object that a crop touches must have more than this share of its area in it.
aspect_ratio_range
    The range of the new frame's width over its height.
area_range
    The range of the new frame's area over the image's.
min_eject_coverage
    Objects that keep no more than this share of their area are dropped.
max_attempts
    How many frames are drawn before the image is left as it is.
"""

SOURCES = """
batch_size
    The number of images in a batch.
data_shape
    The (3, height, width) of an image in a batch.
path_imgrec
    A record file of images.
path_imglist
    A ``.lst`` file, whose lines are an index, labels and a path. With records, it replaces their labels.
path_root
    The folder that the paths in a list start from.
path_imgidx
    The index of the record file. ``shuffle`` and ``num_parts`` need it for records.
shuffle
    Give each epoch a new order, from Python's ``random``.
part_index, num_parts
    Read only this one, counted from 0, of so many equal parts. Images that are left over are in none.
aug_list
    The augmenters, in order. They must end at the height and width of ``data_shape``.
imglist
    A list in memory instead of ``path_imglist``. Each item is the labels and then a path.
data_name, label_name
    The names in ``provide_data`` and ``provide_label``.
last_batch_handle
    What becomes of the images that do not fill a batch: "pad" fills it from the start, "discard" drops them,
    and "roll_over" puts them first in the next epoch.
"""
