"""One worker process, and the pipes to it. It ends when its pipe does, so it is never an orphan."""

import _thread
import logging
import os
import pickle
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import IO, Any

import cloudpickle

from carole.support import streams
from carole.support.interrupts import STOP_SIGNALS

START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
HEADER_BYTES = 8  # Every message begins with its length.
INTERRUPT = b""  # Any other message to a worker is a task.
VALUE, ERROR, WARNING = range(3)  # the kinds of message from a worker
LAST_WORDS = 1  # seconds for a worker whose pipe has ended to exit, so that its status is its own


class Lost(Exception):
    """A task gave no answer. Nothing follows from that about what its answer would be."""


class Died(Exception):
    """A worker's process has ended."""


def pack(value: object) -> bytes:
    """Pickle a value with cloudpickle, which also carries a script's or a notebook's functions."""
    return bytes(cloudpickle.dumps(value))


def send(pipe: IO[bytes], message: bytes) -> None:
    """Write one message."""
    pipe.write(len(message).to_bytes(HEADER_BYTES))
    pipe.write(message)
    pipe.flush()


def receive(pipe: IO[bytes]) -> bytes:
    """Read one whole message, or raise EOFError."""
    header = pipe.read(HEADER_BYTES)
    if len(header) < HEADER_BYTES:
        raise EOFError
    size = int.from_bytes(header)
    message = pipe.read(size)
    if len(message) < size:
        raise EOFError
    return message


class Worker:
    """The parent's end. It is made and run by a thread other than the main one."""

    def __init__(self) -> None:
        # The child inherits this mask, so a signal to the whole group, as from a terminal or a
        # batch system, reaches it only through `interrupt`.
        if hasattr(signal, "pthread_sigmask"):
            signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
        command = [sys.executable, "-P", "-c", START, *map(str, sys.path)]
        try:
            self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        except OSError as error:
            raise Died(f"it could not start: {error.strerror}") from None
        assert self.process.stdin and self.process.stdout
        self.tasks = self.process.stdin
        self.answers = self.process.stdout
        self.sending = threading.Lock()

    def run(self, task: bytes, warn: Callable[[str], None]) -> tuple[bool, Any]:
        """Whether the task failed, and its error or its value. Raises Died."""
        try:
            with self.sending:
                send(self.tasks, task)
            while True:
                message = receive(self.answers)
                try:
                    kind, value = pickle.loads(message)
                except Exception as error:
                    return True, Lost(f"its answer cannot be read: {error}")
                if kind != WARNING:
                    return kind == ERROR, value
                warn(value)
        except (EOFError, OSError):
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(LAST_WORDS)
            self.kill()
            status = self.process.wait()
            raise Died(f"signal {-status}" if status < 0 else f"status {status}") from None

    def interrupt(self) -> None:
        """Let the running task, if there is one, feel a Ctrl-C."""
        with self.sending, suppress(OSError):
            send(self.tasks, INTERRUPT)

    def kill(self) -> None:
        """End the process. Any thread may call this."""
        self.process.kill()

    def close(self) -> None:
        """End the process and close its pipes, once no thread is reading them."""
        self.kill()
        self.process.wait()
        for pipe in (self.tasks, self.answers):
            with suppress(OSError):
                pipe.close()


class Forwarder(logging.Handler):
    """Sends the warnings that a task logs to the parent."""

    def __init__(self, answer: Callable[[bytes], None]) -> None:
        super().__init__(logging.WARNING)
        self.answer = answer

    def emit(self, record: logging.LogRecord) -> None:
        self.answer(pack((WARNING, record.getMessage())))


def listen(pipe: IO[bytes], tasks: SimpleQueue[bytes]) -> None:
    """Hear the parent even while a task runs, and end this process when the parent is gone."""
    with suppress(EOFError, OSError):
        while True:
            if (message := receive(pipe)) == INTERRUPT:
                _thread.interrupt_main()
            else:
                tasks.put(message)
    os._exit(0)


def perform(task: bytes) -> bytes:
    """The answer to a task. A Ctrl-C is felt only while the task itself runs."""
    try:
        try:
            signal.signal(signal.SIGINT, signal.default_int_handler)
            function, arguments, keywords = pickle.loads(task)
            value = function(*arguments, **keywords)
        finally:
            signal.signal(signal.SIGINT, signal.SIG_IGN)
        return pack((VALUE, value))
    except Exception as error:
        error.add_note(f"In a worker:\n{traceback.format_exc()}")
        try:
            return pack((ERROR, error))
        except Exception:
            return pack((ERROR, RuntimeError(traceback.format_exc())))
    except BaseException:
        return pack((ERROR, Lost("it was interrupted")))


def serve() -> None:
    """The child's end: answer tasks for as long as the parent is there."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    streams.secure()
    # What a task reads or prints must not get into the pipes.
    incoming = os.fdopen(os.dup(0), "rb")
    outgoing = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr

    def answer(message: bytes) -> None:
        try:
            send(outgoing, message)
        except OSError:
            os._exit(0)

    logging.getLogger("carole").addHandler(Forwarder(answer))
    tasks: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=listen, args=(incoming, tasks), daemon=True).start()
    while True:
        answer(perform(tasks.get()))
