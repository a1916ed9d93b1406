# Written by tools/write_stubs.py from the operator registry. Do not edit.
