"""MXNet's bookkeeping of gradients, and its rules for writes."""

import threading

import mxnet as mx
from mxnet import autograd, nd
from tests.oracle import program, raised


def _variable(values=(1, 2, 3), grad_req="write"):
    x = nd.array(values)
    x.attach_grad(grad_req)
    return x


def _recorded(function):
    with autograd.record():
        return function()


def attach_grad_twice():
    x = nd.array([1, 2])
    before = x.grad is None
    x.attach_grad()
    old, zeros = x.grad, x.grad.copy()
    y = _recorded(lambda: x * x)
    x.attach_grad()
    y.backward()
    return before, zeros, old, x.grad


def attach_grad_on_an_intermediate():
    x = _variable()
    with autograd.record():
        y = x * 2
        earlier = y * 5
        y.attach_grad()
        later = y * y
    later.backward()
    cut = x.grad.copy()
    earlier.backward()
    return cut, y.grad, x.grad


def attach_grad_on_a_view():
    base = nd.array([[1, 2], [3, 4]])
    row = base[1]
    row.attach_grad()
    base[1] = 7
    _recorded(lambda: row * row).backward()
    return row.grad, base.grad is None


def view_made_outside_record():
    x = _variable()
    part = x[:2]
    return raised(_recorded(lambda: part * 2).backward)


def views_made_inside_record():
    x = _variable([[1, 2, 3], [4, 5, 6]])
    _recorded(lambda: x[1] * x.reshape(3, 2)[:, 0] + x.T.sum(axis=1)).backward()
    return x.grad


@program(cases=["write", "add", "null"])
def grad_req(request):
    x, other = _variable(grad_req=request), _variable()
    for _ in range(2):
        _recorded(lambda: x * other).backward()
    return x.grad if x.grad is not None else "None", other.grad


def gradients_that_alias():
    a, b, head = _variable(), _variable(), nd.array([1, 2, 3])
    _recorded(lambda: a + b).backward(head)
    a.grad[:] = 0
    _recorded(lambda: a.sum()).backward()
    a.grad[0] = 9
    return a.grad, b.grad, head


def several_heads_are_summed():
    x = _variable()
    autograd.backward(_recorded(lambda: [x * x, x * 3]), [nd.array([1, 0, 2]), None])
    return x.grad


def the_last_backward_wins():
    x, y = _variable(), _variable()
    first, second = _recorded(lambda: (x * y, x * 10))
    first.backward()
    second.backward()
    return x.grad, y.grad


@program(cases=["BlockGrad", "comparison", "argmax", "zeros_like", "detach"])
def reached_without_a_derivative(how):
    blocked = {
        "BlockGrad": nd.BlockGrad,
        "comparison": lambda x: x > 1,
        "argmax": lambda x: x.argmax(axis=0),
        "zeros_like": nd.zeros_like,
        "detach": lambda x: x.detach(),
    }[how]
    x, y = _variable(), _variable()
    x.grad[:] = 5
    _recorded(lambda: blocked(x) * y).backward()
    return x.grad, bool(x._fresh_grad), y.grad


def reuse_after_backward_is_a_constant():
    weight, state, grads = _variable([2]), nd.array([1]), []
    for _ in range(3):
        with autograd.record():
            state = state * weight
        state.backward()
        grads.append(weight.grad.copy())
    return grads


def backward_twice():
    x = _variable()
    once, kept = _recorded(lambda: (x + 1, x * x))
    once.backward()
    kept.backward(retain_graph=True)
    kept.backward()
    trunk = _recorded(lambda: x * x)
    first, second = _recorded(lambda: (trunk + 1, trunk + 2))
    first.backward()
    return raised(once.backward), raised(second.backward), x.grad


def nothing_needs_a_gradient():
    x, skipped = _variable(), _variable(grad_req="null")
    errors = [
        raised(each.backward) for each in (x * 2, _recorded(lambda: nd.ones(2) * 2), _recorded(lambda: skipped * 2))
    ]
    x.grad[:] = 5
    _recorded(lambda: x > 1).backward()
    zeros = x.grad.copy()
    x.backward()
    return errors, zeros, x.grad


def grad_keeps_its_memory():
    x, table = nd.array([1, 2]), nd.zeros((2, 2))
    autograd.mark_variables([x], [table[1]])
    handle = x.grad
    _recorded(lambda: x * x).backward()
    return table, handle, handle is x.grad


def grad_leaves_buffers_alone():
    x, unused = _variable(), _variable()
    with autograd.record():
        middle = x * x
        y = middle * 2
    errors = [raised(lambda: autograd.grad(y, [unused], retain_graph=True))]
    errors.append(raised(lambda: autograd.grad(y, [middle], retain_graph=True)))
    return errors, autograd.grad(y, [x], nd.array([1, 0, 2])), x.grad, bool(x._fresh_grad)


def second_order():
    x = _variable()
    with autograd.record():
        (slope,) = autograd.grad(nd.sin(x), [x], create_graph=True, retain_graph=True)
    slope.backward()
    return slope, x.grad


def custom_function():
    seen = []

    class Split(autograd.Function):
        def forward(self, a, b):
            seen.append(autograd.is_recording())
            self.save_for_backward(a, b)
            return a * b, a + b

        def backward(self, product, total):
            seen.extend([autograd.is_recording(), autograd.is_training(), total.copy()])
            a, b = self.saved_tensors
            return product * b + total, product * a + total

    a, b, split = _variable(), _variable([4, 5, 6]), Split()
    _recorded(lambda: split(a, b)[0] * 2).backward(train_mode=False)
    return seen, a.grad, b.grad, raised(lambda: split(a, b))


def flags():
    def now():
        return [bool(autograd.is_recording()), bool(autograd.is_training())]

    seen = [now()]
    with autograd.record():
        for scope in (autograd.pause(), autograd.pause(True), autograd.predict_mode(), autograd.record(False)):
            with scope:
                seen.append(now())
        thread = threading.Thread(target=lambda: seen.append(now()))
        thread.start()
        thread.join()
        seen.append(now())
    with autograd.train_mode():
        seen.append(now())
    return seen


def backward_from_elsewhere():
    x, y = _variable(), _variable()
    thread = threading.Thread(target=_recorded(lambda: x * x).backward)
    thread.start()
    thread.join()
    _recorded(lambda: (y * 3).backward())
    return x.grad, y.grad


def fresh_flag():
    x = _variable()
    x.grad[:] = 1
    states = [bool(x._fresh_grad)]
    _recorded(lambda: x * 0).backward()
    states.append(bool(x._fresh_grad))
    x._fresh_grad = False
    return [*states, bool(x._fresh_grad)]


def writes_outside_record():
    x = _variable()
    x[:] = 2
    x += 1
    nd.square(x, out=x)
    loss = _recorded(lambda: x * x)
    loss *= 10
    loss.backward()
    return loss, x.grad


def backward_reads_new_values():
    x, y = _variable(), _variable([4, 5, 6])
    product, grown = _recorded(lambda: (x * y, x.exp()))
    y[:] = 7
    product.backward()
    first = x.grad.copy()
    grown[:] = 3
    grown.backward()
    return first, x.grad


def writes_into_the_graph_are_refused():
    def attempt(pick, write):
        x, constant = _variable(), nd.ones(3)
        with autograd.record():
            target = {"variable": x, "intermediate": x * constant, "constant": constant, "fresh": nd.zeros(3)}[pick]
            return raised(lambda: write(target, x * 2))

    writes = [lambda o, y: o.__iadd__(y), lambda o, y: o.__setitem__(slice(0, 2), y[:2])]
    whole = [lambda o, y: nd.square(y, out=o), lambda o, y: o.__setitem__(slice(None), y)]
    in_graph = [attempt(pick, write) for pick in ("variable", "intermediate", "constant") for write in writes + whole]
    return in_graph, [attempt("fresh", write) for write in writes]


def fresh_targets_are_differentiable():
    x = _variable()
    with autograd.record():
        copied, computed, constant = nd.zeros(3), nd.zeros(3), nd.zeros(3)
        constant[1] = 2
        constant += 1
        copied[:] = x * 2
        nd.square(x, out=computed)
        y = copied * computed * constant
    copied[:] = 10
    y.backward()
    return y, x.grad


def across_contexts():
    x = _variable()
    with autograd.record():
        moved = x.as_in_context(mx.cpu(1))
        y = moved * moved
    y.backward()
    return str(y.context), str(x.grad.context), x.grad, str((moved + x).context)


def through_integers():
    x, whole = _variable([1.5, 2.5]), nd.array([3, 4], dtype="int32")
    whole.attach_grad()
    _recorded(lambda: (x.astype("int32") * whole).reshape(2, 1).astype("float32") * 2).backward()
    return x.grad, whole.grad


def symbol_of_a_recording():
    x, y = _variable(), _variable()
    return len(autograd.get_symbol(_recorded(lambda: x * x + y * 2)).list_arguments())
