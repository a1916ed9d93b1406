"""Plans a prediction at fixed shapes as a list of native kernels over one arena."""
