"""Passages that the file iterators' docstrings share: the groups of options that several of them take."""

BATCHING = """
*args
    Refused: every option is a keyword. Values may be given as text, and an unknown keyword gives a warning.
batch_size
    The number of examples in a batch.
data_name, label_name
    The names in ``provide_data`` and ``provide_label``: "data" and "softmax_label" by default.
ctx
    Has no effect: batches are made on the CPU.
"""

ROUNDING = """
round_batch
    By default, the last batch is filled from the start, and the next epoch goes on from there. With False, it
    is filled from the batch before. Either way its ``pad`` counts the filling.
"""

PARTS = """
num_parts, part_index
    Divide the examples into so many parts, and read only this one, counted from 0.
"""

TABLE = """
dtype
    The type of data and labels, "float32" by default.
prefetch_buffer
    Has no effect: the files are read into memory at the start.
"""

RECORDS = """
path_imgrec
    The record file: one path, several with ``;`` between them, or a folder. Required.
path_imgidx
    Its index. With one, parts are equal runs of records, and else of bytes.
path_imglist
    A ``.lst`` file whose labels replace those of the records, by id.
data_shape
    (channels, height, width) of an image in a batch, with 1, 3 or 4 channels. Required.
shuffle
    Give each epoch a new order of all records. Off by default.
seed, shuffle_chunk_seed
    Together they decide the orders. Both are 0 by default.
seed_aug
    Decides the augmentation; ``seed`` by default. Batches do not depend on the number of threads.
preprocess_threads
    The most threads that decode and augment, 4 by default.
prefetch_buffer
    How many batches are made ahead. More than 2 counts as 2.
shuffle_chunk_size, device_id, verbose, aug_seq
    Have no effect. ``aug_seq`` must keep its default.
resize
    If positive, first resize in proportion so that the shorter side has this length.
inter_method
    0 is nearest, 1 bilinear (the default), 2 bicubic, 3 by area, 4 Lanczos, 9 chosen by size and 10 at random.
mean_r, mean_g, mean_b, mean_a, std_r, std_g, std_b, std_a, scale
    Each channel becomes ``(pixel - mean) * scale / std``, from pixels of 0 to 255. The defaults change nothing.
mean_img
    The path of a mean image, which replaces the channels' means. A missing file is computed and written.
dtype
    The images' type, "float32" by default. "uint8" gives the pixels as they are, and "int8" only subtracts the
    mean. Labels are float32.
"""
