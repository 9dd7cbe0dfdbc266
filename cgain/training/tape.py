"""A step as a list of CPU kernels. With networks this small, Python, autograd and the making of
views take as long as the arithmetic, and a tape goes through them only once."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from functools import partial
from typing import Any, NamedTuple

import torch
from torch import Tag, Tensor, UntypedStorage
from torch.utils._python_dispatch import TorchDispatchMode

Recordable = Callable[[Sequence[Tensor]], Tensor]
# These read a value back or change a shape, and a tape would keep the first answer.
UNREPEATABLE = {Tag.data_dependent_output, Tag.dynamic_output_shape, Tag.inplace_view}


class Call(NamedTuple):
    """One operator, with the tensors that it was given and those that it made."""

    operator: Any
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    made: Sequence[Tensor | None]


class Tape:
    """Runs `step` once, and from then on only its kernels, each writing where it wrote before.

    Later inputs must have the first ones' shapes and strides. A result lasts until the next call.
    """

    def __init__(self, step: Recordable) -> None:
        self.step = step
        self.kernels: list[Callable[[], object]] = []

    def __call__(self, inputs: Sequence[Tensor]) -> Tensor:
        """The step's result for these inputs."""
        if not self.kernels:
            return self._record([deepcopy(each) for each in inputs])  # each has its own storage
        with torch.inference_mode():
            for new, readers in zip(inputs, self.readers, strict=True):
                for view, offset in readers:
                    _move(view, new.untyped_storage(), new.storage_offset() + offset)
            for kernel in self.kernels:
                kernel()
        return self.result

    def _record(self, inputs: list[Tensor]) -> Tensor:
        with _Recorder() as recorder:
            self.result = self.step(inputs)
        first, calls = self.result.clone(), recorder.calls
        views = defaultdict(list)
        for view in _tensors([calls, self.result]):
            views[view.untyped_storage()].append(view)
        self.readers = [
            [(view, view.storage_offset() - each.storage_offset()) for view in set(own)]
            for each in inputs
            for own in [views[each.untyped_storage()]]
        ]
        for old, new in _shared_storage(calls, self.result).items():
            for view in views[old]:
                _move(view, new, view.storage_offset())
        self.kernels = [_kernel(call) for call in calls if "empty" not in call.operator.name()]
        return first


class _Recorder(TorchDispatchMode):
    """Notes each operator that writes or makes a tensor. A view needs no repeating."""

    def __init__(self) -> None:
        super().__init__()
        self.calls: list[Call] = []

    def __torch_dispatch__(self, func: Any, _: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        if UNREPEATABLE & {*func.tags}:
            raise RuntimeError(f"a replayable step cannot use {func}.")
        result = func(*args, **kwargs)
        given = {each.untyped_storage() for each in _tensors([args, kwargs])}
        if any(each.untyped_storage() not in given for each in _tensors(result)):
            made = result if isinstance(result, tuple | list) else [result]
            self.calls.append(Call(func, args, kwargs, made))
        elif func._schema.is_mutable:
            self.calls.append(Call(func, args, kwargs, []))
        return result


def _shared_storage(calls: list[Call], result: Tensor) -> dict[UntypedStorage, UntypedStorage]:
    """Where each made tensor is to live: in the latest place that is done with, which is still in
    the cache."""
    last_use = {
        view.untyped_storage(): index
        for index, call in enumerate([*calls, result])
        for view in _tensors(call)
    }
    places = {}
    free: dict[int, list[UntypedStorage]] = defaultdict(list)  # by size
    freed_after = defaultdict(list)
    for index, call in enumerate(calls):
        for own in (view.untyped_storage() for view in _tensors(call.made)):
            places[own] = free[own.nbytes()].pop() if free[own.nbytes()] else own
            freed_after[last_use[own]].append(places[own])
        for place in freed_after[index]:
            free[place.nbytes()].append(place)
    return places


def _kernel(call: Call) -> Callable[[], object]:
    """The call, in a form that writes into what it made the first time."""
    operator, args, kwargs, made = call
    again = partial(operator, *args, **kwargs)
    if not made:
        return again
    for name in operator.overloadpacket.overloads():
        writer = getattr(operator.overloadpacket, name)
        outs = [each.name for each in writer._schema.arguments if each.is_out]
        if _inputs(writer) == _inputs(operator) and len(outs) == len([*_tensors(made)]):
            return partial(writer, *args, **kwargs, **dict(zip(outs, made, strict=True)))

    def copy() -> None:
        for place, new in zip(_tensors(made), _tensors(again()), strict=True):
            place.copy_(new)

    return copy


def _inputs(operator: Any) -> list[tuple[str, str]]:
    return [(each.name, str(each.type)) for each in operator._schema.arguments if not each.is_out]


def _move(view: Tensor, storage: UntypedStorage, offset: Any) -> None:
    with torch.no_grad():
        view.set_(storage, offset, view.shape, view.stride())


def _tensors(value: Any) -> Iterator[Tensor]:
    if isinstance(value, Tensor):
        yield value
    elif isinstance(value, tuple | list | dict):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _tensors(each)
