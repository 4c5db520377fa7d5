"""Spelling out an inner loop in LLVM's vector instructions, where no compiler would find them."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

LANES = 16
"""The 32-bit numbers in a register. LLVM splits a vector where the registers are shorter."""

inline: Any = intrinsic(prefer_literal=True)


class Code:
    """Instructions on the arguments of an intrinsic. They check no bounds."""

    def __init__(self, context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        self._context, self._builder = context, builder
        self._kinds, self._arguments = signature.args, arguments

    def array(self, which: int) -> Any:
        structure = self._context.make_array(self._kinds[which])
        return structure(self._context, self._builder, self._arguments[which])

    def at(self, which: int, row: Any, column: Any, kind: Any) -> Any:
        """A pointer to a value of `kind` that starts at that place of a matrix."""
        pointer = cgutils.get_item_pointer(
            self._context, self._builder, self._kinds[which], self.array(which), [row, column]
        )
        return self._builder.bitcast(pointer, kind.as_pointer())

    def call(self, name: str, result: Any, *operands: Any) -> Any:
        kind = ir.FunctionType(result, [operand.type for operand in operands])
        function = cgutils.get_or_insert_function(self._builder.module, kind, name)
        return self._builder.call(function, operands)

    def shuffled(self, vector: Any, order: list[int]) -> Any:
        places = ir.VectorType(ir.IntType(32), len(order))(order)
        return self._builder.shuffle_vector(vector, vector, places)

    def repeated(self, number: Any, lanes: int = LANES) -> Any:
        """A register with that number in each lane."""
        empty = ir.VectorType(number.type, lanes)(None)
        first = self._builder.insert_element(empty, number, ir.IntType(32)(0))
        return self.shuffled(first, [0] * lanes)
