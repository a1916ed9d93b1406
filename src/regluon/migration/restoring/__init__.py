"""Gives old programs the behaviour of Python 3.7 and NumPy 1.19, under ``regluon run``.

``tables`` says what is restored and ``limits`` what is not. Importing a file here changes nothing; ``startup`` does.
Child processes may be other installations, so these files keep to Python 3.9 and import nothing else of Regluon.
"""
