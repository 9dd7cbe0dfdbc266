import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from cgain.training.tape import Tape

OPERATIONS = [
    lambda a, b: a + b,
    lambda a, b: a.mT * b,
    lambda a, b: a.tanh() @ b.tanh(),
    lambda a, b: a.clone().sub_(b).relu_(),
    lambda a, b: torch.zeros(3, 3).add_(a),
    lambda a, b: torch.cat([a[1:], b[:1]]),
    lambda a, b: a.sort(0).values,
    lambda a, b: a.sum(0, keepdim=True).expand(3, 3),
    lambda a, b: (a > b).float(),
    lambda a, b: a.mT,
]
PLACES = st.integers(0, 99)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(OPERATIONS), PLACES, PLACES), min_size=1, max_size=9))
def test_any_program_and_its_gradient_give_what_they_give_without_a_tape(program):
    def step_with(weight):
        def step(inputs):
            values = [inputs[0] * weight, *inputs]
            for operation, a, b in program:
                values.append(operation(values[a % len(values)], values[b % len(values)]))
            total = (values[0] + values[-1] + values[len(values) // 2]).sin()
            weight.data.sub_(torch.autograd.grad(total.sum(), weight)[0], alpha=0.1)
            return total.detach()

        return step

    plain, taped = (step_with(torch.ones(3, 3, requires_grad=True)) for _ in range(2))
    tape, generator = Tape(taped), torch.Generator().manual_seed(0)
    for shift in range(4):
        pool = torch.randn(12, 5, generator=generator)  # both inputs are views of it
        inputs = [pool[shift : shift + 3, :3], pool[7 - shift : 10 - shift, 2:]]
        torch.testing.assert_close(tape(inputs), plain(inputs))


@pytest.mark.parametrize("step", [lambda x: x[0] * x[0].sum().item(), lambda x: x[0][x[0] > 0]])
def test_a_step_that_reads_a_value_back_is_refused(step):
    with pytest.raises(RuntimeError, match="replayable step cannot use"):
        Tape(step)([torch.ones(3)])
