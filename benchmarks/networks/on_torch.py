"""The same architectures in plain ``torch.nn``, channels-last, with in-place activations and the fused optimizer."""

from __future__ import annotations

from contextlib import AbstractContextManager, nullcontext

import torch
from torch import Tensor, nn

from benchmarks.networks import values
from benchmarks.workload import Case

# width, units, and the stride of the first unit
_RESNET18 = [(64, 2, 1), (128, 2, 2), (256, 2, 2), (512, 2, 2)]
_RESNET50 = [(256, 3, 1), (512, 4, 2), (1024, 6, 2), (2048, 3, 2)]
_MOBILENET_V2 = [(16, 1, 1), (24, 2, 2), (32, 3, 2), (64, 4, 2), (96, 3, 1), (160, 3, 2), (320, 1, 1)]


def _units(stages: list[tuple[int, int, int]], stem: int) -> list[tuple[int, int, int]]:
    """The input width, output width and stride of each unit."""
    units = [(width, 1 if unit else stride) for width, count, stride in stages for unit in range(count)]
    return [(units[index - 1][0] if index else stem, *unit) for index, unit in enumerate(units)]


def _conv(before: int, after: int, kernel: int = 1, stride: int = 1, groups: int = 1, bias: bool = False) -> nn.Module:
    return nn.Conv2d(before, after, kernel, stride, kernel // 2, groups=groups, bias=bias)


def _norm_relu(width: int, activation: type[nn.ReLU | nn.ReLU6] = nn.ReLU) -> list[nn.Module]:
    return [nn.BatchNorm2d(width), activation(inplace=True)]


class _PostActivation(nn.Module):
    def __init__(self, before: int, after: int, stride: int, bottleneck: bool = True) -> None:
        super().__init__()
        narrow = after // 4
        if bottleneck:
            layers = [_conv(before, narrow, 1, stride, bias=True), *_norm_relu(narrow)]
            layers += [_conv(narrow, narrow, 3), *_norm_relu(narrow), _conv(narrow, after, bias=True)]
        else:
            layers = [_conv(before, after, 3, stride), *_norm_relu(after), _conv(after, after, 3)]
        self.body = nn.Sequential(*layers, nn.BatchNorm2d(after))
        projection = [_conv(before, after, 1, stride), nn.BatchNorm2d(after)] if before != after else []
        self.shortcut = nn.Sequential(*projection)

    def forward(self, x: Tensor) -> Tensor:
        return self.body(x).add_(self.shortcut(x)).relu_()


class _PreActivation(nn.Module):
    def __init__(self, before: int, after: int, stride: int) -> None:
        super().__init__()
        narrow = after // 4
        self.opening = nn.Sequential(*_norm_relu(before))
        self.body = nn.Sequential(
            *(_conv(before, narrow), *_norm_relu(narrow)),
            *(_conv(narrow, narrow, 3, stride), *_norm_relu(narrow)),
            _conv(narrow, after),
        )
        self.projection = _conv(before, after, 1, stride) if before != after else None

    def forward(self, x: Tensor) -> Tensor:
        activated = self.opening(x)
        return self.body(activated).add_(x if self.projection is None else self.projection(activated))


class _InvertedResidual(nn.Module):
    def __init__(self, before: int, after: int, stride: int, expansion: int) -> None:
        super().__init__()
        wide = before * expansion
        self.adds_input = before == after and stride == 1
        self.body = nn.Sequential(
            *(_conv(before, wide), *_norm_relu(wide, nn.ReLU6)),
            *(_conv(wide, wide, 3, stride, groups=wide), *_norm_relu(wide, nn.ReLU6)),
            *(_conv(wide, after), nn.BatchNorm2d(after)),
        )

    def forward(self, x: Tensor) -> Tensor:
        return self.body(x).add_(x) if self.adds_input else self.body(x)


def _stem() -> list[nn.Module]:
    return [_conv(3, 64, 7, 2), *_norm_relu(64), nn.MaxPool2d(3, 2, 1)]


def _resnet18() -> nn.Module:
    units = [_PostActivation(*sizes, bottleneck=False) for sizes in _units(_RESNET18, 64)]
    return nn.Sequential(*_stem(), *units, nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(512, 1000))


def _resnet50(pre_activation: bool) -> nn.Module:
    unit = _PreActivation if pre_activation else _PostActivation
    layers = [*_stem(), *(unit(*sizes) for sizes in _units(_RESNET50, 64))]
    if pre_activation:
        layers = [nn.BatchNorm2d(3), *layers, *_norm_relu(2048)]
        layers[0].requires_grad_(False)
    return nn.Sequential(*layers, nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(2048, 1000))


def _mobilenet_v2() -> nn.Module:
    units = [_InvertedResidual(*sizes, 6 if index else 1) for index, sizes in enumerate(_units(_MOBILENET_V2, 32))]
    return nn.Sequential(
        *(_conv(3, 32, 3, 2), *_norm_relu(32, nn.ReLU6), *units, _conv(320, 1280), *_norm_relu(1280, nn.ReLU6)),
        *(nn.AdaptiveAvgPool2d(1), _conv(1280, 1000), nn.Flatten()),
    )


_ARCHITECTURES = {
    "resnet18_v1": _resnet18,
    "resnet50_v1": lambda: _resnet50(pre_activation=False),
    "resnet50_v2": lambda: _resnet50(pre_activation=True),
    "mobilenetv2_1.0": _mobilenet_v2,
}
_NORM_KINDS = {"weight": "gamma", "bias": "beta", "running_mean": "mean", "running_var": "var"}
_LINEAR_KINDS = {"weight": "weight", "bias": "bias"}


@torch.no_grad()
def build(model: str) -> nn.Module:
    net, weights = _ARCHITECTURES[model](), values.Weights()
    for layer in net.modules():
        for attribute, kind in (_NORM_KINDS if isinstance(layer, nn.BatchNorm2d) else _LINEAR_KINDS).items():
            if (tensor := getattr(layer, attribute, None)) is not None:
                tensor.copy_(torch.from_numpy(weights.draw(kind, tuple(tensor.shape))))
                if kind == "gamma" and not tensor.requires_grad:
                    tensor.fill_(1)  # Gluon's scale=False
    return net


def _placed(model: str, batch: int, side: int, device: str, channels_last: bool) -> tuple[nn.Module, Tensor]:
    layout = torch.channels_last if channels_last else torch.contiguous_format
    images = torch.from_numpy(values.images(batch, side)).contiguous(memory_format=layout)
    return build(model).to(memory_format=layout).to(device), images.to(device)


def _autocast(x: Tensor, precision: str) -> AbstractContextManager[object]:
    return nullcontext() if precision == "float32" else torch.autocast(x.device.type, getattr(torch, precision))


def _wait(x: Tensor) -> None:
    """A GPU's calls return once their work is queued."""
    if not x.is_cpu:
        torch.get_device_module(x.device).synchronize()


def inference(
    model: str,
    batch: int,
    side: int = 224,
    *,
    device: str = "cpu",
    precision: str = "float32",
    channels_last: bool = True,
) -> Case:
    net, x = _placed(model, batch, side, device, channels_last)
    net.eval()

    @torch.inference_mode()
    def predict() -> Tensor:
        with _autocast(x, precision):
            logits = net(x)
        _wait(x)
        return logits

    return Case(predict, lambda: predict().cpu().numpy())


def training(
    model: str,
    batch: int,
    side: int = 224,
    workers: int = 1,
    *,
    device: str = "cpu",
    precision: str = "float32",
    channels_last: bool = True,
    watched: tuple[int, ...] = (0,),
) -> Case:
    net, x = _placed(model, batch, side, device, channels_last)
    if workers > 1:
        torch.distributed.init_process_group("gloo")
        net = nn.parallel.DistributedDataParallel(net, forward_sync_buffers=False, gradient_as_bucket_view=True)
    y = torch.from_numpy(values.labels(batch)).to(device)
    optimizer = torch.optim.SGD(
        net.parameters(), values.LEARNING_RATE, values.MOMENTUM, weight_decay=values.WEIGHT_DECAY, fused=True
    )
    scaler = torch.amp.GradScaler(x.device.type, enabled=precision == "float16")
    if scaler.is_enabled():  # the fused optimizer leaves its momenta uninitialized if its first step is dropped
        optimizer.state.update({each: {"momentum_buffer": torch.zeros_like(each)} for each in net.parameters()})
    weights = [layer.weight for layer in net.modules() if isinstance(layer, nn.Conv2d | nn.Linear)]

    def read() -> Tensor:
        return torch.cat([weights[place].detach().cpu().flatten() for place in watched])

    before = read()

    def step() -> None:
        optimizer.zero_grad()
        with _autocast(x, precision):
            loss = nn.functional.cross_entropy(net(x), y)
        scaler.scale(loss).backward()
        scaler.step(optimizer)
        scaler.update()
        _wait(x)

    return Case(step, lambda: (read() - before).numpy())
