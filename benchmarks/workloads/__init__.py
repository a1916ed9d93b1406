"""Each module here has a list ``WORKLOADS``. It imports a peer's library only inside that peer's function."""
