"""Frames in; fixations, words and blocks out. Time comes with the frames, so a replay is exact."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path

from gaze_reader.arrays import Image
from gaze_reader.detection.detector import Detector
from gaze_reader.errors import GazeReaderError
from gaze_reader.geometry.frames import Frame
from gaze_reader.geometry.kinematics import Mount
from gaze_reader.media.video import video_frames
from gaze_reader.planning.bayes import BayesPlanner
from gaze_reader.reading.drawing import draw_scanpath, draw_view
from gaze_reader.reading.events import Event, TextBlock, Word
from gaze_reader.reading.factory import make_line_reader
from gaze_reader.reading.loop_settings import LoopSettings, ReaderState
from gaze_reader.reading.options import ReadingOptions
from gaze_reader.reading.scene import Scene

# A longer step back in time is a bag that looped or a simulator that restarted.
REWIND_SECONDS = 2.0
PLANNER = BayesPlanner(confidence=0.96, least_rate=0.4)


class Reader:
    """Holds the models, and hands frames to the `Scene` that reads them."""

    def __init__(
        self,
        options: ReadingOptions | None = None,
        settings: LoopSettings | None = None,
        mount: Mount | None = None,
    ) -> None:
        self.options = options or ReadingOptions()
        self.settings, self.mount = settings or LoopSettings(), mount or Mount()
        self.planner = PLANNER
        self.detector = Detector(self.options.ocr_models)
        self.line_reader = make_line_reader(self.options, self.planner)
        self._pace = None
        if self.settings.pace == "human":
            from gaze_reader.reading.pace import HumanPace

            self._pace = HumanPace(self.options)
        self.state = ReaderState()
        self._block_ids = count()
        self._scene: Scene | None = None
        self.forget()

    def step(self, frame: Frame) -> Iterator[Event]:
        """Take in a frame and do all that can be done before the next, as you iterate."""
        self.state.frames += 1
        if self._scene and frame.time < self._scene.stream.latest - REWIND_SECONDS:
            self.forget()
        if self._scene is None:
            self._scene = self._new_scene(self.settings, self.mount, self.state, self._block_ids)
        return self._counted(self._scene, self._scene.step(frame))

    def finish(self) -> Iterator[Event]:
        """The stream has ended: read what is left in its last frame, and forget the scene."""
        if self._scene and self._scene.stream.latest > -math.inf:
            yield from self._counted(self._scene, self._scene.step(None, is_last=True))
        self.forget()

    def forget(self) -> None:
        """Drop the scene, so that whatever is in view is read again."""
        self._scene = None
        self.state.activity, self.state.words, self.state.unreadable = "resting", 0, 0
        if self.settings.fixed_camera:
            self.state.head = "fixed"
        elif self.state.head not in ("following", "wrong way"):
            self.state.head = "untried"

    def read_image(self, image: Image) -> Iterator[Event]:
        """Read a still picture, as a scene of its own."""
        scene = self._new_scene(self._without_a_head(), Mount(), ReaderState(head="fixed"), count())
        return scene.step(Frame(image, 0.0), is_last=True)

    def read_video(
        self, path: Path, after_frame: Callable[[Frame], object] = lambda frame: None
    ) -> Iterator[Event]:
        """Read a video file, as a scene of its own and with no head to wait for."""
        self._scene = self._new_scene(
            self._without_a_head(), Mount(), ReaderState(head="fixed"), count()
        )
        try:
            for frame in video_frames(path):
                yield from self.step(frame)
                after_frame(frame)
            yield from self.finish()
        except GazeReaderError:  # The file is damaged, but what it held is still reported.
            yield from self.finish()
            raise
        finally:
            self.forget()

    def blocks(self) -> list[TextBlock]:
        """The blocks that are there now, in reading order."""
        return self._scene.reporter.blocks.present(self._scene.tracker) if self._scene else []

    def annotated_view(self) -> Image | None:
        """The view being read, with its words and the gaze; None before the first."""
        return draw_view(self._scene) if self._scene and self._scene.tracker.inspections else None

    def scanpath_picture(self) -> Image | None:
        """The whole scene so far, stitched together, with every word and fixation."""
        return (
            draw_scanpath(self._scene) if self._scene and self._scene.tracker.inspections else None
        )

    def _without_a_head(self) -> LoopSettings:
        return replace(self.settings, fixed_camera=True, pace="fast")

    def _new_scene(
        self, settings: LoopSettings, mount: Mount, state: ReaderState, ids: Iterator[int]
    ) -> Scene:
        self.line_reader.forget()
        pace = self._pace if settings.pace == "human" else None
        return Scene(
            self.detector, self.line_reader, self.planner, settings, mount, state, ids, pace
        )

    def _counted(self, scene: Scene, events: Iterator[Event]) -> Iterator[Event]:
        state, detections = self.state, scene.tracker.searcher.runs
        for event in events:
            if isinstance(event, Word):
                opens_a_scene = event is scene.reporter.first_word
                state.words = 1 if opens_a_scene else state.words + 1
            yield event
            if scene is not self._scene:
                return
        state.detections += scene.tracker.searcher.runs - detections
        state.wrong_calibration = scene.stream.lens.contradicted is not None
        state.unreadable = sum(block.state == "unreadable" for block in self.blocks())
