"""RecordIO files (not built)."""

from mxnet._unbuilt import declare

declare(globals(), classes="MXRecordIO MXIndexedRecordIO IRHeader", functions="pack unpack pack_img unpack_img")
