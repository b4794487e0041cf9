"""What `stream` and `age` share: file objects over the native ones. They never close the file."""

from __future__ import annotations

import io
import sys
import threading
import warnings
from typing import TYPE_CHECKING, Protocol

from . import _native

if TYPE_CHECKING:
    from types import TracebackType

    from typing_extensions import Buffer


class Readable(Protocol):
    def read(self, size: int, /) -> bytes: ...


class Writable(Protocol):
    def write(self, data: bytes, /) -> int | None: ...
    def flush(self) -> object: ...


class Writer(io.BufferedIOBase):
    """A file opens only once it is finished: by a `with` block that raises nothing, or by `close`."""

    # None once closed, or if a constructor raised.
    _sealing: _native.Sealing | None = None
    _is_dropped = False

    def __init__(self, sealing: _native.Sealing) -> None:
        self._lock = threading.RLock()
        self._earlier_exception = sys.exception()
        self._sealing = sealing

    def _open(self) -> _native.Sealing:
        if self._sealing is None:
            raise ValueError("I/O operation on closed file")
        return self._sealing

    @property
    def closed(self) -> bool:
        return self._sealing is None

    def writable(self) -> bool:
        return True

    def write(self, data: Buffer, /) -> int:
        """Takes all of `data`. If this raises for want of the file, it can never be finished."""
        with self._lock:
            return self._open().write(data)

    def flush(self) -> None:
        """Passes on the chunks that are complete. It does not finish the file."""
        with self._lock:
            self._open().flush()

    def finish(self) -> None:
        """Writes the last chunk and closes, even while an exception is being handled."""
        with self._lock:
            sealing, self._sealing = self._open(), None
            sealing.finish()

    def abandon(self) -> None:
        """Closes without the last chunk, so that nobody takes the file for whole."""
        with self._lock:
            self._sealing = None

    def close(self) -> None:
        """Finishes. While a new exception is being handled, it abandons instead and raises that again.

        A `finally` clause, or the `with` block of an `io.TextIOWrapper`, calls this on its way out.
        """
        with self._lock:
            if self.closed:
                return
            if self._is_dropped:
                return self.__del__()
            exception = sys.exception()
            if exception is None or exception is self._earlier_exception:
                return self.finish()
            self.abandon()
        exception.add_note(
            "The encrypted file is unfinished. To keep it, call finish(), not close()."
        )
        raise exception

    def __exit__(
        self,
        kind: type[BaseException] | None,
        exception: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        with self._lock:
            if kind is not None:
                self.abandon()
            elif not self.closed:
                self.finish()

    def _dealloc_warn(self, source: object) -> None:
        """`io`'s wrappers call this when they are collected unclosed, and then call `close`."""
        self._is_dropped = True

    def __del__(self) -> None:
        if not self.closed:
            self.abandon()
            message = "an encrypted file was never closed, so it is unfinished and will not open"
            warnings.warn(message, RuntimeWarning, stacklevel=2)


class _Raw(io.RawIOBase):
    def __init__(self, opening: _native.Opening, can_seek: bool) -> None:
        self._opening: _native.Opening | None = opening
        self._can_seek = can_seek
        self._failure: BaseException | None = None

    def _open(self) -> _native.Opening:
        if self._opening is None:
            raise ValueError("I/O operation on closed file")
        return self._opening

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return self._can_seek

    def readinto(self, buffer: Buffer, /) -> int:
        # A read that raises loses what it had gathered, so to go on would leave a gap.
        if self._failure is not None:
            raise self._failure
        try:
            # In a variable, the traceback would keep it and its key after `close`.
            return self._open().readinto(buffer)
        except BaseException as failure:
            self._failure = failure
            raise

    def readall(self) -> bytes:
        # The inherited one takes 8 KiB at a time, and holds everything twice.
        everything, chunk = io.BytesIO(), memoryview(bytearray(1 << 16))
        while count := self.readinto(chunk):
            everything.write(chunk[:count])
        return everything.getvalue()

    def seek(self, offset: int, whence: int = io.SEEK_SET, /) -> int:
        if not self._can_seek:
            raise io.UnsupportedOperation("the file cannot seek")
        position = self._open().seek(offset, whence)
        if whence != io.SEEK_CUR:
            self._failure = None
        return position

    def close(self) -> None:
        self._opening = self._failure = None
        super().close()


class Reader(io.BufferedReader):
    """It gives only verified bytes. The file is known to be whole only once a read finds its end."""

    def __init__(self, opening: _native.Opening, can_seek: bool) -> None:
        super().__init__(_Raw(opening, can_seek), 1 << 16)
