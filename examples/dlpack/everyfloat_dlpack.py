"""ef_apply_tensor for any array that speaks DLPack, through ctypes and with no copy."""

import ctypes
from collections.abc import Callable
from typing import Any

_pointer = ctypes.pythonapi.PyCapsule_GetPointer
_pointer.restype = ctypes.c_void_p
_pointer.argtypes = [ctypes.py_object, ctypes.c_char_p]


class Library:
    """libeveryfloat.so."""

    def __init__(self, path: str) -> None:
        self._c = ctypes.CDLL(path)
        self._c.ef_status_message.restype = ctypes.c_char_p
        self._c.ef_apply_tensor.argtypes = [ctypes.c_int] * 2 + [ctypes.c_void_p] * 3

    def _check(self, status: int) -> None:
        if status != 0:
            raise ValueError(self._c.ef_status_message(status).decode())

    def bind(self, function: str, x: Any, y: Any) -> Callable[[], None]:
        """A call that sets y to function(x), at standard accuracy, on the calling thread."""
        op = ctypes.c_int()
        self._check(self._c.ef_op_from_name(function.encode(), ctypes.byref(op)))
        # A capsule holds a DLManagedTensor, whose first member is the DLTensor. We only borrow it,
        # so the call must keep the capsules alive.
        tensors = [
            (c, _pointer(c, b"dltensor")) for c in (x.__dlpack__(), y.__dlpack__())
        ]
        return lambda: self._check(
            self._c.ef_apply_tensor(op, 0, tensors[0][1], tensors[1][1], None)
        )
