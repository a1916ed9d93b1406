"""The worker processes behind ``DataLoader``, and the transport of their batches."""
