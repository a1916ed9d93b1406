"""Tables and live charts of a Module's training, for Jupyter. They need ``pip install 'regluon[notebook]'``."""

from mxnet.notebook import callback
