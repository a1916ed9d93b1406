"""Loading in batches (not built)."""

from mxnet._unbuilt import declare

declare(globals(), classes="DataLoader _MultiWorkerIter", functions="default_batchify_fn default_mp_batchify_fn")
