"""The operators behind ``mx.np``, under 1.9.1's names. They follow NumPy's shapes whatever the modes say."""
