"""The reader node: a lifecycle and services around the reading loop."""

import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.lifecycle import LifecycleNode, LifecycleState, TransitionCallbackReturn
from rclpy.task import Future
from std_msgs.msg import Header
from std_srvs.srv import SetBool, Trigger

from gaze_reader.errors import GazeReaderError
from gaze_reader.geometry.frames import Frame
from gaze_reader.geometry.kinematics import Mount
from gaze_reader.head.limits import HeadSettings
from gaze_reader.reading.events import Event, Line, SceneRead
from gaze_reader.reading.loop_settings import LoopSettings
from gaze_reader.reading.options import ReadingOptions
from gaze_reader.ros.diagnostics import Diagnostics, Health
from gaze_reader.ros.environment import return_freed_memory
from gaze_reader.ros.intake import Intake
from gaze_reader.ros.live_reading import LiveReading
from gaze_reader.ros.node_settings import CameraSettings, StartSettings
from gaze_reader.ros.parameters import Parameters
from gaze_reader.ros.reader_health import ReaderHealth
from gaze_reader.ros.reader_outputs import ReaderOutputs
from gaze_reader.ros.unread import ILLEGIBLE, why_out_of_sight
from gaze_reader.terminal import printable

if TYPE_CHECKING:
    from gaze_reader.ros.recording import Recorder

SUCCESS = TransitionCallbackReturn.SUCCESS
# How long the reader must have rested before `read` believes that nothing new has appeared.
_REST_SECONDS = 0.7
_MOST_REST_A_FRAME = 0.2
_NO_IMAGE_SECONDS = 10.0
_LONGEST_READ_SECONDS = 300.0


class ReaderNode(LifecycleNode):
    """`listeners` are called, on the node's thread, with each frame that is read and each event.

    `rested_for` is the seconds' worth of frames that have come since there was anything to read.
    """

    GROUPS = (ReadingOptions, LoopSettings, StartSettings, CameraSettings, HeadSettings, Mount)

    def __init__(self, recorder: "Recorder | None" = None, **node_options: Any) -> None:
        self.live: LiveReading | None = None
        super().__init__("gaze_reader", **node_options)
        self.listeners: list[Callable[[Frame | Event], None]] = [self._log]
        self.parameters = Parameters(self, *self.GROUPS, changeable=lambda: self.live is None)
        self.outputs = ReaderOutputs(self)
        self._recorder = recorder
        self._active = self._paused = False
        self._failure: Exception | None = None
        self._requests: dict[Future, float] = {}
        self._frame_at = self.rested_for = 0.0
        self._health = ReaderHealth(self)
        self.create_service(
            Trigger, "gaze_reader/read", self._read, callback_group=ReentrantCallbackGroup()
        )
        self.create_service(SetBool, "gaze_reader/pause", self._pause)
        self.create_service(Trigger, "gaze_reader/forget", self._forget)
        Diagnostics(self, self._check)
        self._update()
        if self.parameters[StartSettings].autostart:
            if self.trigger_configure() != SUCCESS:
                raise self._failure or GazeReaderError("the reader cannot be configured")
            self.trigger_activate()

    @property
    def state(self) -> str:
        if self.live is None or not self._active:
            return "inactive"
        if self.live.camera is None:
            return "paused"
        reader = self.live.intake.reader.state
        return "wrong way" if reader.head == "wrong way" else reader.activity

    def on_configure(self, state: LifecycleState) -> TransitionCallbackReturn:
        try:
            self._paused = self.parameters[StartSettings].paused
            self.live = LiveReading(
                self, self.parameters, self._tell, self._after_slice, self._recorder
            )
        except Exception as error:  # rclpy would drop it without a word.
            self._failure = error
            if not self.get_parameter("autostart").value:
                self.get_logger().error(printable(str(error)))
            return TransitionCallbackReturn.FAILURE
        self.outputs.record = self.live.record if self._recorder else None
        return SUCCESS

    def on_activate(self, state: LifecycleState) -> TransitionCallbackReturn:
        self._active = True
        self._update()
        return SUCCESS

    def on_deactivate(self, state: LifecycleState) -> TransitionCallbackReturn:
        self._active = False
        self._answer("the reader was deactivated")
        return SUCCESS

    def on_cleanup(self, state: LifecycleState) -> TransitionCallbackReturn:
        self._release()
        return_freed_memory()
        return SUCCESS

    on_shutdown = on_cleanup

    def destroy_node(self) -> None:
        self._release()
        super().destroy_node()

    def _release(self) -> None:
        # rclpy also destroys a node whose parameters were refused half-way through its making.
        if self.live:
            self._active = False
            self._answer("the reader was shut down")
            self.live.close()
            self.live = self.outputs.record = None

    def _update(self) -> None:
        """Subscribe only while there is a reason to read."""
        if self.live and self._active and (self._requests or not self._paused):
            self.live.start()
        elif self.live:
            self.live.stop()
        self.outputs.state(self.state)

    def _tell(self, news: Frame | Event, header: Header) -> None:
        assert self.live
        now = time.monotonic()
        if isinstance(news, Frame):
            self.rested_for += min(now - self._frame_at, _MOST_REST_A_FRAME)
            self._frame_at = now
        else:
            self.rested_for = 0.0
        # The head must hear that the reader has stopped it before it hears another fixation.
        self.outputs.state(self.state)
        self.outputs.publish(news, header, self.live.intake)
        for listener in self.listeners:
            listener(news)

    def _log(self, news: Frame | Event) -> None:
        if isinstance(news, Line):
            self.get_logger().info(printable(news.text))
        elif isinstance(news, SceneRead):
            self.get_logger().info(f"read {news.words} words; resting until the text changes")

    def _after_slice(self) -> None:
        assert self.live
        intake = self.live.intake
        if intake.busy or intake.reader.state.activity != "resting":
            self.rested_for = 0.0
        elif self._requests and self.rested_for > _REST_SECONDS:
            self._answer(*_what_is_there(intake))
        self.outputs.state(self.state)

    def _check(self) -> dict[str, Health]:
        health, now = self._health.check(self.state, self.live), time.monotonic()
        asked = min(self._requests.values(), default=now)
        silence = self.live.camera.silence() if self.live and self.live.camera else ""
        if silence and now - asked > _NO_IMAGE_SECONDS:
            self._answer(silence)
        elif now - asked > _LONGEST_READ_SECONDS:
            self._answer("the text in view keeps changing")
        return health

    def _answer(self, failure: str, text: str = "") -> None:
        requests, self._requests = self._requests, {}
        message = "\n".join(filter(None, (failure, text)))
        for request in requests:
            request.set_result(Trigger.Response(success=not failure, message=message))
        self._update()

    async def _read(self, request: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        if self.live is None or not self._active:
            return Trigger.Response(success=False, message="the reader is not active")
        if self.live.camera is None:
            # Nobody has watched the scene during the pause.
            self.live.forget()
        answer: Future = Future(executor=self.executor)
        self._requests[answer], self.rested_for = time.monotonic(), 0.0
        self._update()
        return await answer

    def _pause(self, request: SetBool.Request, response: SetBool.Response) -> SetBool.Response:
        self._paused = request.data
        if self._paused:
            self._answer("the reader was paused")
        self._update()
        return SetBool.Response(success=True, message=self.state)

    def _forget(self, request: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        if self.live is None:
            return Trigger.Response(success=False, message="the reader is not configured")
        self.live.forget()
        return Trigger.Response(success=True, message="what is in view will be read again")


def _what_is_there(intake: Intake) -> tuple[str, str]:
    """Why the reading falls short, if it does, and the text that is there now."""
    blocks = [block for block in intake.reader.blocks() if block.state != "gone"]
    text = "\n".join(block.text for block in blocks if block.text)
    nothing = ILLEGIBLE if blocks else "no text in view"
    return why_out_of_sight(intake) or ("" if text else nothing), text
