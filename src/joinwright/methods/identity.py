"""The very same text."""

from joinwright.methods.keys import by_text, equal_keys, keyed
from joinwright.methods.problem import Leads, Method, Problem, Proposal
from joinwright.text.kernels import Array


def propose(problem: Problem, values: Array, leads: Leads) -> Proposal:
    sides = keyed(problem.values.texts, values), problem.targets.once(by_text)
    return Proposal.of_frame(equal_keys(problem, *sides, belief=1.0))


IDENTITY = Method("identity", propose, by_value=True)
