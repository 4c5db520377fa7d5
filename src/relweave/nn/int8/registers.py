"""The inner loops of a product and of a rotation, for arrays whose columns are adjacent."""

from itertools import batched, product
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target

from relweave.nn.intrinsics import LANES, Code, inline

BLOCK = 128
"""The numbers that are rotated together."""
_FLOAT, _INTEGER = ir.FloatType(), ir.IntType(32)
_SIGNS = 0x243F6A8885A308D313198A2E03707344  # Any irregular bits would do; these are pi's.
_FEATURES = set(cpu_target.target_context.codegen().magic_tuple()[-1].split(","))
_HAS_VNNI = "+avx512vnni" in _FEATURES

IS_SUPPORTED = _HAS_VNNI or {"+avx2", "+fma"} <= _FEATURES
"""Whether the processor that numba compiles for has the instructions of `multiply_tile`."""
UNSIGNED, SIGNED = (np.uint8, np.int8) if _HAS_VNNI else (np.uint16, np.int16)
"""What holds a byte of a factor. AVX2's product of bytes saturates, so there they are widened."""
# The sums that are made together must fit the registers: AVX2 has 16, of half the length.
_LENGTH, _MOST_ROWS = (LANES, 8) if _HAS_VNNI else (LANES // 2, 4)
_MOST_REGISTERS = 2


@inline
def multiply_tile(_: Any, out: Any, left: Any, right: Any, row: Any, rows: Any, span: Any) -> Any:
    """Set `rows` rows of `out`, from `row` on, to those of `left @ right`, `span * LANES` wide.

    `rows` and `span` are constants, and `out` is float32. So are the factors, or else int32: then
    a number is a vector, of `UNSIGNED` in `left` and of `SIGNED` in `right`.
    """
    kind = _FLOAT if left.dtype == types.float32 else _INTEGER

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        code, index = Code(context, builder, signature, arguments), arguments[3].type
        lines = [builder.add(arguments[3], index(line)) for line in range(rows.literal_value)]
        columns = map(index, range(0, span.literal_value * LANES, _LENGTH))
        for part in product(
            batched(lines, _MOST_ROWS, strict=False),
            batched(columns, _MOST_REGISTERS, strict=False),
        ):
            _multiply(code, builder, ir.VectorType(kind, _LENGTH), *part)

    return types.void(out, left, right, types.intp, rows, span), generate


def _multiply(code: Code, builder: Any, vector: Any, lines: Any, columns: Any) -> None:
    """The part of a tile that stays in the registers."""
    sums = [[cgutils.alloca_once_value(builder, vector(None)) for _ in columns] for _ in lines]
    with cgutils.for_range(builder, builder.extract_value(code.array(2).shape, 0)) as loop:
        parts = [builder.load(code.at(2, loop.index, c, vector), align=4) for c in columns]
        for line, totals in zip(lines, sums, strict=True):
            number = builder.load(code.at(1, line, loop.index, vector.element))
            repeated = code.repeated(number, _LENGTH)
            for part, total in zip(parts, totals, strict=True):
                builder.store(_added(code, builder, builder.load(total), repeated, part), total)
    floats = ir.VectorType(_FLOAT, _LENGTH)
    for line, totals in zip(lines, sums, strict=True):
        for column, total in zip(columns, map(builder.load, totals), strict=True):
            result = total if vector == floats else builder.sitofp(total, floats)
            builder.store(result, code.at(0, line, column, floats), align=4)


def _added(code: Code, builder: Any, total: Any, left: Any, right: Any) -> Any:
    """`total + left * right`, lane by lane."""
    if total.type.element == _FLOAT:
        return code.call(f"llvm.fmuladd.v{_LENGTH}f32", total.type, left, right, total)
    if _HAS_VNNI:
        return code.call("llvm.x86.avx512.vpdpbusd.512", total.type, total, left, right)
    halves = ir.VectorType(ir.IntType(16), 2 * _LENGTH)
    factors = (builder.bitcast(each, halves) for each in (left, right))
    return builder.add(total, code.call("llvm.x86.avx2.pmadd.wd", total.type, *factors))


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
