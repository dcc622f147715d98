"""Short LLVM code for what kernels do most. Numba's is twice as long, and means the same."""

import operator
from collections import Counter
from functools import reduce
from typing import Any

from numba.core import analysis, cgutils, datamodel, ir, types
from numba.core.lowering import Lower
from numba.cpython.builtins import do_minmax

_REPLACES = {min: operator.lt, max: operator.gt}


class _WholeTuple(datamodel.models.TupleModel):
    """A named tuple as one argument, where Numba passes each field of each array in it.

    So a function that Numba compiles in its usual way cannot be handed one.
    """

    def get_argument_type(self) -> Any:
        return self.get_value_type()

    def as_argument(self, builder: Any, value: Any) -> Any:
        return value

    def from_argument(self, builder: Any, value: Any) -> Any:
        return value


MODELS = datamodel.DataModelManager({types.NamedTuple: _WholeTuple}).chain(
    datamodel.default_manager
)


def picks_extreme(function: Any, arguments: tuple[Any, ...]) -> bool:
    """Whether a call is `min` or `max` of some numbers."""
    numbers = all(isinstance(kind, types.Number | types.Boolean) for kind in arguments)
    return getattr(function, "typing_key", None) in _REPLACES and len(arguments) > 1 and numbers


def picks_member(container: Any, index: Any) -> bool:
    """Whether a tuple is indexed by a constant."""
    return isinstance(container, types.BaseTuple) and isinstance(index, types.IntegerLiteral)


class Lowering(Lower):
    def _find_singly_assigned_variable(self) -> None:
        """A variable needs no place on the stack if it is set once, ahead of every use."""
        assignments = Counter(
            statement.target.name
            for block in self.blocks.values()
            for statement in block.find_insts(ir.Assign)
        )
        found = analysis.compute_use_defs(self.blocks)
        home = {name: block for block, names in found.defmap.items() for name in names}
        dominators = analysis.compute_cfg_from_blocks(self.blocks).dominators()
        maybe_unset = {
            name
            for block, names in found.usemap.items()
            for name in names & home.keys()
            if home[name] >= block or home[name] not in dominators[block]
        }
        self._singly_assigned_vars = {name for name in home if assignments[name] == 1} - maybe_unset
        self._blk_local_varmap: dict[str, Any] = {}

    def lower_getitem(self, kind: Any, expr: Any, array: Any, index: Any, signature: Any) -> Any:
        if picks_member(members := self.typeof(array.name), place := self.typeof(index.name)):
            at = place.literal_value % len(members)
            member = self.builder.extract_value(self.loadvar(array.name), at)
            return self.context.cast(self.builder, member, members[at], kind)
        address = self._address(array, index)
        if address is None:
            return super().lower_getitem(kind, expr, array, index, signature)
        item = self.context.unpack_value(self.builder, signature.return_type, address)
        return self.context.cast(self.builder, item, signature.return_type, kind)

    def lower_setitem(self, array: Any, index: Any, item: Any, signature: Any) -> Any:
        address = self._address(array, index)
        if address is None:
            return super().lower_setitem(array, index, item, signature)
        kind = self.typeof(array.name).dtype
        return self.context.pack_value(self.builder, kind, self._cast_var(item, kind), address)

    def _address(self, array: ir.Var, index: ir.Var) -> Any:
        """Of one item in a contiguous array. None for any other indexing, or to check bounds."""
        kind, index_kind = self.typeof(array.name), self.typeof(index.name)
        several = isinstance(index_kind, types.BaseTuple)
        kinds = list(index_kind) if several else [index_kind]
        if self.context.enable_boundscheck or not (
            isinstance(kind, types.Array)
            and (kind.layout, kind.ndim, kind.aligned) == ("C", len(kinds), True)
            and all(isinstance(each, types.Integer) for each in kinds)
        ):
            return None
        builder, fields, indices = self.builder, self.loadvar(array.name), self.loadvar(index.name)
        position = self.context.data_model_manager[kind].get_field_position
        offset = None
        for axis, at in enumerate(cgutils.unpack_tuple(builder, indices) if several else [indices]):
            size = builder.extract_value(fields, [position("shape"), axis])
            at = self.context.cast(builder, at, kinds[axis], types.intp)
            if kinds[axis].signed:
                from_end = builder.icmp_signed("<", at, at.type(0))
                at = builder.select(from_end, builder.add(size, at), at)
            offset = builder.add(builder.mul(offset, size), at) if axis else at
        return builder.gep(builder.extract_value(fields, position("data")), [offset])

    # Numba compiles a function of its own for each use of the next two with other types.

    def lower_call(self, kind: Any, expr: Any) -> Any:
        function, signature = self.typeof(expr.func.name), self.fndesc.calltypes[expr]
        if not picks_extreme(function, signature.args):
            return super().lower_call(kind, expr)
        numbers = self.fold_call_args(function, signature, expr.args, expr.vararg, expr.kws)
        replaces = _REPLACES[function.typing_key]
        extreme = do_minmax(self.context, self.builder, signature.args, numbers, replaces)
        return self.context.cast(self.builder, extreme, signature.return_type, kind)

    def lower_binop(self, kind: Any, expr: Any, operation: Any) -> Any:
        """`in`, for a tuple."""
        kinds = self.fndesc.calltypes[expr].args
        if operation is not operator.contains or not isinstance(kinds[0], types.UniTuple):
            return super().lower_binop(kind, expr, operation)
        signature = self.context.typing_context.resolve_function_type(
            operator.eq, (kinds[0].dtype, kinds[1]), {}
        )
        equal = self.context.get_function(operator.eq, signature)
        members = self._cast_var(expr.lhs, types.UniTuple(signature.args[0], len(kinds[0])))
        wanted = self._cast_var(expr.rhs, signature.args[1])
        tests = (
            equal(self.builder, (member, wanted))
            for member in cgutils.unpack_tuple(self.builder, members)
        )
        return self.context.cast(self.builder, reduce(self.builder.or_, tests), types.boolean, kind)
