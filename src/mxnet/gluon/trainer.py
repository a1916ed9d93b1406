"""The Trainer, which applies an optimizer to a model's parameters."""

from __future__ import annotations

import copy
import os
from typing import Any

from mxnet import autograd
from mxnet import optimizer as opt
from mxnet._core.formats.atomic import FilePath, atomic_write
from mxnet._core.imperative.array import variable_of
from mxnet._frontend import paths as _paths
from mxnet.context import Context
from mxnet.gluon.parameter import Parameter, ParameterDict
from mxnet.gluon.replicas import CustomReplicas, Replicas, replicas_for, spread, zero_gradient
from mxnet.kvstore.base import KVStoreBase, create, is_distributed
from mxnet.ndarray import NDArray
from mxnet.optimizer import state_file

__all__ = ["Trainer"]

_Batch = tuple[list[int], list[NDArray], list[NDArray]]  # an Updater's arguments: indices, gradients and weights


def _listed(params: Any) -> list[Parameter]:
    if isinstance(params, dict | ParameterDict):
        # Saved states know a parameter by its place in this order.
        params = [params[name] for name in sorted(params.keys())]
    expected = "Trainer takes a list or dict of Parameters, such as net.collect_params()"
    if not isinstance(params, list | tuple):
        raise ValueError(f"{expected}; got a {type(params).__name__}.")
    for param in params:
        if not isinstance(param, Parameter):
            raise ValueError(f"{expected}; got one that holds a {type(param).__name__}.")
    return list(params)


def _stale(param: Parameter, weight: NDArray) -> UserWarning:
    return UserWarning(
        f"Gradient of Parameter `{param.name}` on context {weight.context} has not been updated by backward since "
        "the last `step`. Either backward was not called, or the loss does not use this parameter. If only part of "
        "the model is meant to run, pass ignore_stale_grad=True to skip the rest."
    )


class Trainer:
    """Updates parameters from the gradients that ``backward`` left in them.

    Parameters
    ----------
    params
        A ``ParameterDict``, or a dict or list of parameters. All must be on the same contexts.
    optimizer
        An ``Optimizer``, or the name of one.
    optimizer_params
        The arguments for an optimizer that is given by name.
    kvstore
        A store or its name. "device", "local" and "nccl" sum the gradients of the contexts, and "dist_sync" those of
        all workers too. None keeps them apart.
    compression_params
        ``{'type': '2bit', 'threshold': t}`` rounds each gradient to 0 or ±t before the sum, and carries the rest over.
    update_on_kvstore
        With a store: True (the default) makes one update from the sum and copies the result to all of them.
        False writes the sum into every gradient and updates each copy, which ``allreduce_grads`` and ``update`` need.
        False is the default for sparse gradients in one process. Sparse parameters need a store and True.

    Examples
    --------
    >>> net = mx.gluon.nn.Dense(1, use_bias=False, in_units=1, weight_initializer="ones")
    >>> net.initialize()
    >>> trainer = mx.gluon.Trainer(net.collect_params(), "sgd", {"learning_rate": 0.25})
    >>> with mx.autograd.record():
    ...     loss = net(mx.nd.array([[1], [3]]))
    >>> loss.backward()
    >>> trainer.step(batch_size=2)
    >>> net.weight.data().asnumpy().tolist()  # 1 - 0.25 * (1 + 3) / 2
    [[0.5]]
    """

    def __init__(
        self,
        params: Any,
        optimizer: opt.Optimizer | str,
        optimizer_params: dict[str, Any] | None = None,
        kvstore: str | KVStoreBase | None = "device",
        compression_params: dict[str, Any] | None = None,
        update_on_kvstore: bool | None = None,
    ) -> None:
        if not isinstance(kvstore, str | KVStoreBase | None):
            raise TypeError(f"kvstore must be a name such as 'device', a KVStore or None; got {kvstore!r}.")
        self._params = _listed(params)
        self._param2idx = {param.name: index for index, param in enumerate(self._params)}
        self._contexts = self._check_contexts()
        self._contains_sparse_weight = any(param._stype != "default" for param in self._params)
        self._contains_sparse_grad = any(param._grad_stype != "default" for param in self._params)
        self._distributed = is_distributed(kvstore.type if isinstance(kvstore, KVStoreBase) else kvstore or "")
        self._replicas: Replicas | None = None
        self._compression_params = compression_params
        self._kvstore_params: dict[str, Any] = {"kvstore": kvstore, "update_on_kvstore": update_on_kvstore}

        if not isinstance(optimizer, opt.Optimizer):
            optimizer = opt.create(optimizer, param_dict=dict(enumerate(self._params)), **(optimizer_params or {}))
        elif optimizer_params:
            raise AssertionError("optimizer_params is for an optimizer given by name. Pass them to its constructor.")
        self._scale = optimizer.rescale_grad
        self._install(optimizer, {})
        for param in self._params:
            param._set_trainer(self)
        if self._distributed:  # now, so that the first gradients come from the same weights on all workers
            self._init_kvstore()

    def _check_contexts(self) -> list[Context]:
        contexts = self._params[0].list_ctx() if self._params else []
        for param in self._params[1:]:
            if param.list_ctx() != contexts:
                raise AssertionError(
                    f"All Parameters must be initialized on the same contexts, but {param.name} is on "
                    f"{param.list_ctx()} and {self._params[0].name} on {contexts}. Move them with reset_ctx."
                )
        return contexts

    def _install(self, optimizer: opt.Optimizer, states: dict[Any, Any]) -> None:
        """Go on from this optimizer and these states, with an updater for each context."""
        self._optimizer = optimizer
        optimizer.param_dict = dict(enumerate(self._params))
        self._updaters = [opt.get_updater(optimizer) for _ in range(max(len(self._contexts), 1))]
        device_ids = [context.device_id for context in self._contexts]
        for place, updater in enumerate(self._updaters):
            updater._resume(copy.deepcopy(states) if place else states, optimizer)
            if len(set(device_ids)) < len(device_ids):  # cpu(0) and gpu(0) must not count each other's updates
                updater._count_key = place
        self._reset_kvstore()

    def _reset_kvstore(self) -> None:
        self._kv_initialized = False
        self._kvstore: Any = None
        self._update_on_kvstore: bool | None = None
        self._params_to_init = list(self._params)

    def _init_kvstore(self) -> None:
        given, on_store = self._kvstore_params["kvstore"], self._kvstore_params["update_on_kvstore"]
        if self._contains_sparse_weight:
            if not given:
                raise TypeError(f"Sparse parameters need a kvstore such as 'device', got {given!r}.")
            if on_store is not None and not on_store:
                raise ValueError("Sparse parameters are updated on the kvstore. Leave out update_on_kvstore=False.")
            on_store = True
        elif on_store is None and self._prefers_updating_each_copy():
            on_store = False
        has_peers = len(self._contexts) > 1 or self._distributed
        if given and (has_peers or self._contains_sparse_weight or not isinstance(given, str)):
            if self._replicas is None:
                store = create(given) if isinstance(given, str) else given
                if self._compression_params:
                    store.set_gradient_compression(self._compression_params)
                self._replicas = replicas_for(store, self._params)
            store = self._replicas.store
            capable = store.is_capable(KVStoreBase.OPTIMIZER)
            if on_store is None:
                on_store = capable and os.environ.get("MXNET_UPDATE_ON_KVSTORE") != "0"
            elif on_store and not capable:
                raise ValueError(f"The kvstore '{store.type}' runs no optimizer. Pass update_on_kvstore=False.")
            if on_store:
                store._updater = self._updaters[0]
            self._kvstore, self._update_on_kvstore = store, on_store
        self._params_to_init = []
        self._kv_initialized = True

    def _prefers_updating_each_copy(self) -> bool:
        """Sharing a sparse gradient costs less than sharing the weight, if the optimizer treats all copies alike."""
        drifts = isinstance(self._optimizer, opt.LBSGD | opt.Nadam | opt.SGLD)
        return self._contains_sparse_grad and not self._distributed and not drifts

    def _notice_value(self, param: Parameter) -> None:
        """Called by a parameter that has been set or initialized."""
        if self._replicas is not None:
            self._replicas.notice_value(param)
        if self._update_on_kvstore and not self._distributed:  # as in MXNet, where programs look at these fields
            self._reset_kvstore()

    def _prepare(self) -> None:
        if self._params and self._params[0].list_ctx() != self._contexts:  # the model was moved with reset_ctx
            self._contexts = self._check_contexts()
            self._install(self._optimizer, self._updaters[0].states)
        if not self._kv_initialized:
            self._init_kvstore()

    @property
    def optimizer(self) -> opt.Optimizer:
        """The optimizer. ``load_states`` replaces it."""
        return self._optimizer

    @property
    def learning_rate(self) -> float:
        """The optimizer's learning rate, from its schedule if it has one, before any parameter's ``lr_mult``."""
        return self._optimizer.learning_rate

    def set_learning_rate(self, lr: float) -> None:
        """Use the learning rate ``lr`` from the next step on. An optimizer with a schedule refuses it."""
        self._optimizer.set_learning_rate(lr)

    def step(self, batch_size: float, ignore_stale_grad: bool = False) -> None:
        """Sum the gradients over the contexts, divide them by ``batch_size`` and update the parameters in place.

        Parameters
        ----------
        batch_size
            The number of samples whose losses were summed, on all contexts. Pass 1 if the loss is a mean already.
        ignore_stale_grad
            Whether to skip a parameter that no ``backward`` has reached since the last step. If not, it raises
            ``UserWarning``.
        """
        self._check_and_rescale_grad(self._scale / self._checked(batch_size))
        self._prepare()
        self._allreduce_grads()
        self._update(ignore_stale_grad)

    def allreduce_grads(self) -> None:
        """Do the first half of ``step``: replace each gradient by the sum over the contexts.

        Call it to clip or inspect the summed gradients before ``update``. With a kvstore, both need
        ``update_on_kvstore=False``.
        """
        self._prepare_half_step("allreduce_grads")
        self._allreduce_grads()

    def update(self, batch_size: float, ignore_stale_grad: bool = False) -> None:
        """Do the second half of ``step``, after ``allreduce_grads`` and any change to the gradients.

        ``batch_size`` and ``ignore_stale_grad`` are as for ``step``.
        """
        self._prepare_half_step("update")
        self._check_and_rescale_grad(self._scale / self._checked(batch_size))
        self._update(ignore_stale_grad)

    def _prepare_half_step(self, method: str) -> None:
        self._prepare()
        if self._update_on_kvstore:
            raise AssertionError(f"With a kvstore, {method}() needs a Trainer made with update_on_kvstore=False.")

    @staticmethod
    def _checked(batch_size: Any) -> float:
        size = float(batch_size.as_nd_ndarray().asscalar() if isinstance(batch_size, NDArray) else batch_size)
        if size == 0:
            raise ZeroDivisionError("Gradients are divided by batch_size, which is 0. Skip empty batches.")
        return size

    def _check_and_rescale_grad(self, scale: float) -> None:
        self._optimizer.rescale_grad = scale

    def _trained(self) -> list[tuple[int, Parameter]]:
        return [(index, param) for index, param in enumerate(self._params) if param.grad_req != "null"]

    def _fresh_gradients(self, replicas: Replicas) -> dict[int, list[NDArray]]:
        """What to sum, for each parameter that has a new gradient on some context of some worker."""
        own = {}
        for index, param in self._trained():
            # A short last batch may leave a context without data, and its old gradient must not count again.
            pairs = zip(param._copies(), param.list_grad(), strict=True)
            own[index] = [grad for weight, grad in pairs if weight._fresh_grad]
        fresh = replicas.begin_step({index for index, grads in own.items() if grads})
        return {index: own[index] or [zero_gradient(self._params[index])] for index in sorted(fresh)}

    def _allreduce_grads(self) -> None:
        replicas = self._replicas
        if self._kvstore is None or replicas is None or self._update_on_kvstore:
            return
        with autograd.pause():
            fresh = self._fresh_gradients(replicas)
            # Gradients that no backward pass has written may have been filled in by hand.
            gradients = {index: fresh.get(index) or param.list_grad() for index, param in self._trained()}
            for index, total in zip(gradients, replicas.totals(gradients), strict=True):
                spread(total, self._params[index].list_grad())
        for index in fresh:
            for weight in self._params[index]._copies():
                weight._fresh_grad = True

    def _update(self, ignore_stale_grad: bool = False) -> None:
        replicas = self._replicas
        scaler = getattr(self, "_amp_loss_scaler", None)  # from amp.init_trainer
        if scaler is not None and scaler.drops_step(self._params, replicas.on_any_worker if replicas else bool):
            return
        if self._kvstore is None or replicas is None:
            self._update_each_copy(ignore_stale_grad)
            return
        replicas.before_update(self._optimizer)
        if self._update_on_kvstore:
            with autograd.pause():
                self._update_once(replicas, ignore_stale_grad)
        else:
            self._update_each_copy(ignore_stale_grad)
        replicas.after_update(self._optimizer)

    def _update_each_copy(self, ignore_stale_grad: bool) -> None:
        # Everything is checked before anything is written, so a refused step changes nothing.
        batches: list[_Batch] = [([], [], []) for _ in self._updaters]
        used = []
        for index, param in enumerate(self._params):
            if param._grad_req == "null":
                continue
            # Read directly, since this runs for every parameter in every step. The methods word the errors.
            copies, gradients = param._data or param._copies(), param._grad or param.list_grad()
            if len(copies) != len(batches):
                self._check_contexts()
            for place, weight in enumerate(copies):
                variable = variable_of(weight)
                if variable is not None and variable.fresh:
                    indices, grads, weights = batches[place]
                    indices.append(index)
                    grads.append(gradients[place])
                    weights.append(weight)
                    used.append(variable)
                elif not ignore_stale_grad:
                    raise _stale(param, weight)
        for updater, batch in zip(self._updaters, batches, strict=True):
            updater(*batch)
        for variable in used:
            variable.fresh = False

    def _update_once(self, replicas: Replicas, ignore_stale_grad: bool) -> None:
        gradients = self._fresh_gradients(replicas)
        for index, param in self._trained():
            if index not in gradients and not ignore_stale_grad:
                raise _stale(param, param._copies()[0])
        weights = [self._params[index]._copies() for index in gradients]
        self._updaters[0](list(gradients), replicas.totals(gradients), [copies[0] for copies in weights])
        for index, copies in zip(gradients, weights, strict=True):
            spread(copies[0], self._params[index]._holders())
            for weight in copies:
                weight._fresh_grad = False

    def save_states(self, fname: FilePath) -> None:
        """Save the optimizer, its schedule and its states in the file ``fname``, which MXNet 1.9.1 reads too.

        The parameters, and their ``lr_mult`` and ``wd_mult``, are not part of it.
        """
        self._prepare()
        contents = self._updaters[0].get_states(dump_optimizer=True)
        with atomic_write(fname) as file:
            file.write(contents)

    def load_states(self, fname: FilePath) -> None:
        """Go on from the file ``fname`` of ``save_states``, written here or by MXNet 1.9.1, on any contexts.

        The saved optimizer, with its learning rate, replaces this trainer's. States are matched to parameters by
        position, so the trainer needs the same parameters in the same order.
        """
        states, optimizer = state_file.load(fname)
        self._install(optimizer or self._optimizer, states)
        self._prepare()


_paths.publish(__name__, Replicas, CustomReplicas)
