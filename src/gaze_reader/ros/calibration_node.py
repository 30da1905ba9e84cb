"""Drives a calibration through the head node, so that its moves have the same safeguards."""

import time
from concurrent.futures import Future
from typing import Any

from gaze_reader.errors import GazeReaderError
from gaze_reader.head.calibration import Calibration, Sample, calibrate
from gaze_reader.ros import topics
from gaze_reader.ros.camera_input import CameraInput
from gaze_reader.ros.diagnostics import OK, steady_timer
from gaze_reader.ros.head_node import HeadNode
from gaze_reader.ros.images import decode
from gaze_reader.ros.node_settings import CameraSettings
from gaze_reader.ros.serialization import deserialize


class CalibrationNode(HeadNode):
    """Fails, naming what is missing, if the head or the camera is not ready for `wait` seconds."""

    GROUPS = (*HeadNode.GROUPS, CameraSettings)

    def __init__(self, wait: float, **node_options: Any) -> None:
        super().__init__(**node_options)
        if self.fixed or self.head.command == "look_at":
            raise GazeReaderError("only a head that is commanded by its joints can be calibrated")
        self.result: Future[Calibration] = Future()
        self._procedure = calibrate(self.head, self.controller.mount)
        next(self._procedure)
        self._wait, self._ready_at = wait, time.monotonic()
        self._camera = CameraInput(self, self.parameters[CameraSettings], self._on_image)
        steady_timer(self, 0.5, self._check_readiness)

    def _obstacle(self) -> str:
        if self.count_publishers(topics.FIXATION):
            return "a reader is running and may move the head; stop it first"
        health = self.health()
        return self._camera.silence() or ("" if health.level == OK else health.message)

    def _check_readiness(self) -> None:
        if time.monotonic() - self._ready_at > self._wait and (obstacle := self._obstacle()):
            raise GazeReaderError(obstacle)

    def _on_image(self, topic: str, message_type: str, data: bytes) -> None:
        now = self.listen()
        pose = self.controller.joints.pose(now)
        if self.result.done() or pose is None or self._obstacle():
            return
        self._ready_at = time.monotonic()
        try:
            goal = self._procedure.send(Sample(now, pose, decode(deserialize(data, message_type))))
        except StopIteration as finished:
            self.result.set_result(finished.value)
        else:
            if goal is not None:
                self.go_to(goal)
