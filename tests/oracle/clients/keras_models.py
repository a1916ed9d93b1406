"""Keras 2.2 with its MXNet backend: tiny models, trained from seeded weights, and exported as MXNet checkpoints."""

import os

import numpy as np

from tests.oracle import program
from tests.oracle.clients._applications import call


def _dense(layers):
    stack = [layers.Dense(5, input_shape=(4,), kernel_regularizer="l2"), layers.BatchNormalization(), layers.PReLU()]
    return stack, np.random.normal(size=(16, 4)), "rmsprop"


def _convolutional(layers):
    stack = [
        layers.Conv2D(3, 3, padding="same", activation="relu", input_shape=(6, 6, 2)),
        layers.MaxPooling2D(),
        layers.UpSampling2D(),
        layers.DepthwiseConv2D(3),
        layers.ZeroPadding2D(),
        layers.Conv2DTranspose(2, 2, activation="elu"),
        layers.AveragePooling2D(),
        layers.Flatten(),
    ]
    return stack, np.random.normal(size=(16, 6, 6, 2)), "sgd"


def _recurrent(layers):
    stack = [
        layers.Embedding(7, 3, input_length=4),
        layers.Conv1D(3, 2, padding="causal"),
        layers.LSTM(3, unroll=True),
    ]
    return stack, np.random.randint(7, size=(16, 4)), "adam"


def _looped(layers):
    return [layers.LSTM(3, input_shape=(4, 2))], np.random.normal(size=(16, 4, 2)), "adagrad"


MODELS = {"dense": _dense, "convolutional": _convolutional, "recurrent": _recurrent, "looped": _looped}


def _train(name):
    os.environ.update(KERAS_BACKEND="mxnet", HOME=os.getcwd())  # Keras writes its settings into the home folder
    import keras

    import mxnet as mx

    stack, data, optimizer = MODELS[name](keras.layers)
    labels = keras.utils.to_categorical(np.arange(len(data)) % 3)
    model = keras.Sequential([*stack, keras.layers.Dense(3, activation="softmax")])
    random = np.random.RandomState(1)
    model.set_weights([random.uniform(-0.5, 0.5, old.shape) if old.ndim > 1 else old for old in model.get_weights()])
    model.compile(optimizer, "categorical_crossentropy", metrics=["accuracy"])
    history = model.fit(data, labels, batch_size=8, epochs=3, validation_data=(data[:4], labels[:4]), verbose=0).history
    result = {"history": history, "predicted": model.predict(data[:4]), "weights": model.get_weights()}

    names, _ = keras.models.save_mxnet_model(model, "exported")
    module = mx.mod.Module.load("exported", 0, data_names=names, label_names=None)
    module.bind([(names[0], data[:4].shape)], for_training=False)
    return {**result, "exported": module.predict(mx.nd.array(data[:4]))}


@program(cases=list(MODELS), tol=1e-4)
def trained(name):
    return call("keras-mxnet", _train, name)
