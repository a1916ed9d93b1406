"""The native kernels for int8 and uint8 data."""
