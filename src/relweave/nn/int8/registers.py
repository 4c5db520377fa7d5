"""The inner loops of a product and of a rotation, for arrays whose columns are adjacent."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target

from relweave.nn.intrinsics import LANES, Code, inline

BLOCK = 128
"""The numbers that are rotated together."""
_FLOAT, _INTEGER = ir.FloatType(), ir.IntType(32)
_SIGNS = 0x243F6A8885A308D313198A2E03707344  # Any irregular bits would do; these are pi's.


def has_vnni() -> bool:
    """Whether the processor that numba compiles for multiplies bytes as `multiply_tile` does."""
    *_, features = cpu_target.target_context.codegen().magic_tuple()
    return "+avx512vnni" in features.split(",")


@inline
def multiply_tile(_: Any, out: Any, left: Any, right: Any, row: Any, rows: Any, span: Any) -> Any:
    """Set `rows` rows of `out`, from `row` on, to those of `left @ right`, `span` registers wide.

    `rows` and `span` are constants, and `out` is float32. So are the factors, or else int32: then
    a number is a vector of four bytes, unsigned in `left` and signed in `right`.
    """
    floats, is_float = ir.VectorType(_FLOAT, LANES), left.dtype == types.float32
    vector = floats if is_float else ir.VectorType(_INTEGER, LANES)
    step = f"llvm.fmuladd.v{LANES}f32" if is_float else "llvm.x86.avx512.vpdpbusd.512"

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        code, index = Code(context, builder, signature, arguments), arguments[3].type
        lines = [builder.add(arguments[3], index(line)) for line in range(rows.literal_value)]
        columns = [index(register * LANES) for register in range(span.literal_value)]
        sums = [[cgutils.alloca_once_value(builder, vector(None)) for _ in columns] for _ in lines]
        with cgutils.for_range(builder, builder.extract_value(code.array(2).shape, 0)) as loop:
            parts = [builder.load(code.at(2, loop.index, c, vector), align=4) for c in columns]
            for line, totals in zip(lines, sums, strict=True):
                repeated = code.repeated(builder.load(code.at(1, line, loop.index, vector.element)))
                for part, total in zip(parts, totals, strict=True):
                    before = builder.load(total)
                    operands = (repeated, part, before) if is_float else (before, repeated, part)
                    builder.store(code.call(step, vector, *operands), total)
        for line, totals in zip(lines, sums, strict=True):
            for column, total in zip(columns, map(builder.load, totals), strict=True):
                result = total if is_float else builder.sitofp(total, floats)
                builder.store(result, code.at(0, line, column, floats), align=4)

    return types.void(out, left, right, types.intp, rows, span), generate


@inline
def rotate_block(_: Any, out: Any, x: Any, row: Any, column: Any) -> Any:
    """Write a block of `x[row]` to `out[0]`, rotated and `BLOCK ** 0.5` times as long.

    It flips some signs, applies the Walsh-Hadamard transform, and returns the greatest magnitude.
    """
    vector = ir.VectorType(_FLOAT, BLOCK)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        code, (row, column) = Code(context, builder, signature, arguments), arguments[2:]
        block = builder.load(code.at(1, row, column, vector), align=4)
        block = builder.fmul(block, vector([(-1.0) ** (_SIGNS >> n & 1) for n in range(BLOCK)]))
        for bit in range(BLOCK.bit_length() - 1):
            signs = vector([(-1.0) ** (n >> bit & 1) for n in range(BLOCK)])
            partners = code.shuffled(block, [n ^ 1 << bit for n in range(BLOCK)])
            block = code.call(f"llvm.fmuladd.v{BLOCK}f32", vector, block, signs, partners)
        builder.store(block, code.at(0, row.type(0), column, vector), align=4)
        sizes = code.call(f"llvm.fabs.v{BLOCK}f32", vector, block)
        return code.call(f"llvm.vector.reduce.fmax.v{BLOCK}f32", _FLOAT, sizes)

    return types.float32(out, x, types.intp, types.intp), generate
