"""The same image classifiers, with the same weights and inputs, on each peer."""
