"""Scopes, ``mx.runtime``, ``mx.engine``, ``mx.error``, ``mx.log``, ``mx.misc`` and DLPack."""

import contextlib
import importlib
import io
import re
import threading

import mxnet as mx
from tests.oracle import raised


def _in_a_thread(function):
    results = []
    thread = threading.Thread(target=lambda: results.append(function()))
    thread.start()
    thread.join()
    return results[0]


def scopes_belong_to_their_thread():
    def look():
        symbol = -mx.sym.var("x")
        return [str(mx.current_context()), mx.sym.relu(symbol).name, symbol.attr("__group__")]

    def assign():
        mx.Context.default_ctx = mx.cpu(3)
        mx.AttrScope.current = mx.AttrScope(__group__="assigned")
        mx.name.NameManager.current = mx.name.Prefix("assigned_")
        return [*look(), str(mx.Context._default_ctx.value), mx.AttrScope._current.value._attr]

    with mx.cpu(2), mx.AttrScope(__group__="entered"), mx.name.Prefix("entered_"):
        return [_in_a_thread(look), _in_a_thread(assign), look()]


def features():
    found = mx.runtime.Features()
    return [
        list(found),
        [each.name for each in mx.runtime.feature_list()],
        [found is mx.runtime.Features(), repr(found["CAFFE"]), found.is_enabled("lapack")],
        raised(found.is_enabled, "unknown"),
    ]


def bulks():
    first = mx.engine.set_bulk_size(3)
    with mx.engine.bulk(10):
        inside = mx.engine.set_bulk_size(11)
    return [first, inside, mx.engine.set_bulk_size(first)]


def errors():
    @mx.error.register
    class Plain(mx.MXNetError):
        pass

    mx.base.register_error("Named")(Plain)
    found = [mx.base.error_types.pop(name) is Plain for name in ("Plain", "Named")]
    return [found, sorted(mx.base.error_types), issubclass(mx.error.InternalError, mx.MXNetError)]


def log_lines():
    with contextlib.redirect_stderr(io.StringIO()) as stream:
        mx.log.get_logger("small_modules", level=mx.log.INFO)
        logger = mx.log.get_logger("small_modules", level=mx.log.DEBUG)
        for level in 10, 20, 30, 40:
            logger.log(level, "level %s", "shown")
    return re.sub(r"\d{4} [\d:]{8} \d+ \S+:log_lines:\d+", "<origin>", stream.getvalue())


def old_scheduler():
    misc = importlib.import_module("mxnet.misc")
    schedule = misc.FactorScheduler(3, 0.5)
    return [[schedule(step) for step in range(8)], raised(misc.FactorScheduler, 0), raised(misc.FactorScheduler, 1, 1)]


def dlpack():
    array = mx.nd.arange(4)
    capsule = mx.nd.to_dlpack_for_write(array)
    shared = mx.nd.from_dlpack(capsule)
    shared[0] = 9
    return [shared.asnumpy(), array, raised(mx.nd.from_dlpack, capsule)]
