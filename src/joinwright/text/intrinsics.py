"""Two things that a processor can do and a plain loop cannot ask for. Only kernels call them."""

from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

# Untyped, since callers leave out the first argument.
intrinsic: Any = extending.intrinsic

_INT = ir.IntType(32)


@intrinsic
def prefetch(_: Any, array: Any, at: Any) -> Any:
    """Start to fetch an item that is needed soon, so that several waits for memory overlap."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [address.type, _INT, _INT, _INT])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, _INT(0), _INT(3), _INT(1)])
        return context.get_dummy_value()

    return types.none(array, types.intp), emit


def weighted_sum(lanes: int) -> Any:
    """`add(factors, rows, weights, biases, out, at)` sets `lanes` items of `out`, from `at` on, to
    those of `biases + factors[0] * weights[rows[0]] + ...`. All are contiguous, and but for `rows`
    of float32. The sums stay in registers, which is three times as fast as adding them in memory.
    """
    vector = ir.VectorType(ir.FloatType(), lanes)

    @intrinsic
    def add(_: Any, factors: Any, rows: Any, weights: Any, biases: Any, out: Any, at: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            factors, rows, weights, biases, out = (
                context.make_array(kind)(context, builder, array)
                for kind, array in zip(signature.args[:5], arguments, strict=False)
            )

            def place(array: Any, offset: Any) -> Any:
                return builder.bitcast(builder.gep(array.data, [offset]), vector.as_pointer())

            at, zeros = arguments[5], ir.VectorType(_INT, lanes)(None)
            total = cgutils.alloca_once_value(builder, builder.load(place(biases, at), align=4))
            with cgutils.for_range(builder, rows.nitems) as loop:
                factor, row = (
                    builder.load(builder.gep(array.data, [loop.index])) for array in (factors, rows)
                )
                first = builder.insert_element(vector(None), factor, _INT(0))
                start = builder.add(builder.mul(row, biases.nitems), at)
                term = builder.fmul(
                    builder.shuffle_vector(first, first, zeros),
                    builder.load(place(weights, start), align=4),
                )
                builder.store(builder.fadd(builder.load(total), term), total)
            builder.store(builder.load(total), place(out, at), align=4)
            return context.get_dummy_value()

        return types.none(factors, rows, weights, biases, out, types.intp), emit

    return add
