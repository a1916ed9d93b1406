"""Installs with pip, while MXNet counts as installed and Regluon, NumPy and PyTorch stay as they are.

pip cannot be told to overlook a requirement. So it resolves in a dry run, in which metadata-only wheels stand in for
the packages that have such requirements, and then installs the real ones with ``--no-deps``.
"""
