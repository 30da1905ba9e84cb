"""Run nodes until they are told to stop, and end without a traceback on Ctrl-C or SIGTERM."""

import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import Any, TypeVar

import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

from gaze_reader.errors import GazeReaderError
from gaze_reader.ros.environment import reuse_frame_memory, use_shared_memory

N = TypeVar("N", bound=Node)


class Process(ExitStack):
    """A ROS context in which each node has its own thread, so reading never delays the head."""

    def __init__(self, ros_args: Sequence[str] = ()) -> None:
        super().__init__()
        use_shared_memory()
        reuse_frame_memory()
        self.stopped = threading.Event()
        self._failure: BaseException | None = None
        self._context = rclpy.Context()
        try:
            rclpy.init(
                args=["gaze_reader", *ros_args],
                context=self._context,
                signal_handler_options=SignalHandlerOptions.NO,
            )
        except RuntimeError as error:
            raise GazeReaderError(f"ROS 2 cannot start: {error}") from error
        self.callback(self._context.try_shutdown)

    def create(self, make_node: Callable[..., N], *args: Any, **options: Any) -> N:
        """A node that is destroyed with the process. Its callbacks wait for `spin`."""
        node = make_node(*args, context=self._context, **options)
        self.callback(node.destroy_node)
        return node

    def spin(self, *nodes: Node) -> None:
        for node in nodes:
            executor = SingleThreadedExecutor(context=self._context)
            executor.add_node(node)
            thread = threading.Thread(target=self._spin, args=(executor,), name=node.get_name())
            thread.start()
            self.callback(self._join, executor, thread)

    def wait(self, seconds: float | None = None) -> bool:
        """Whether the process was stopped within `seconds`. Raises what a callback raised."""
        stopped = self.stopped.wait(seconds)
        if self._failure:
            raise self._failure
        return stopped

    def _spin(self, executor: SingleThreadedExecutor) -> None:
        try:
            while not self.stopped.is_set():
                executor.spin_once()
        except BaseException as error:
            self._failure = error
            self.stopped.set()

    def _join(self, executor: SingleThreadedExecutor, thread: threading.Thread) -> None:
        self.stopped.set()
        executor.create_task(lambda: None)  # spin_once returns only after some work.
        thread.join()
        executor.shutdown()
