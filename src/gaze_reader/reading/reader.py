"""Frames in, fixations and words out. Time comes with the frames, so a replay is exact."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from gaze_reader.arrays import Image
from gaze_reader.detection.order import reading_order
from gaze_reader.errors import GazeReaderError
from gaze_reader.geometry.camera import Camera
from gaze_reader.geometry.frames import Frame
from gaze_reader.geometry.kinematics import Mount
from gaze_reader.media.video import video_frames
from gaze_reader.reading.arrival import Arrival
from gaze_reader.reading.drawing import draw_scanpath, draw_view
from gaze_reader.reading.events import Event, Fixation, SceneRead, Word
from gaze_reader.reading.factory import make_detector, make_line_reader
from gaze_reader.reading.feed import Feed, Routine
from gaze_reader.reading.gaze import Gaze
from gaze_reader.reading.loop import Loop
from gaze_reader.reading.loop_settings import LoopSettings, ReaderState
from gaze_reader.reading.observer import Observer
from gaze_reader.reading.options import ReadingOptions
from gaze_reader.reading.recital import Reciter
from gaze_reader.reading.steering import Steering
from gaze_reader.reading.transcript import Transcript
from gaze_reader.reading.word_steps import Look, ReadWord, StillView

# A longer step back in time is a bag that looped or a simulator that restarted.
REWIND_SECONDS = 2.0


class Reader:
    def __init__(
        self,
        options: ReadingOptions | None = None,
        settings: LoopSettings | None = None,
        mount: Mount | None = None,
    ) -> None:
        self.options = options or ReadingOptions()
        self.settings, self.mount = settings or LoopSettings(), mount or Mount()
        self.detector = make_detector(self.options)
        self.line_reader = make_line_reader(self.options)
        self._pace = None
        if self.settings.pace == "human":
            from gaze_reader.reading.pace import HumanPace

            self._pace = HumanPace(self.options)
        self.state = ReaderState()
        self.forget()

    def forget(self) -> None:
        """Drop the scene, so that whatever is in view is read again."""
        self._feed: Feed | None = None
        self._loop: Loop | None = None
        self._routine: Routine[None] | None = None
        self.state.activity, self.state.words = "resting", 0
        if self.settings.fixed_camera:
            self.state.head = "fixed"
        elif self.state.head not in ("following", "wrong way"):
            self.state.head = "untried"

    def step(self, frame: Frame) -> Iterator[Event]:
        """Take in a frame and do all that can be done before the next, as you iterate."""
        return self._step(frame, recorded=False)

    def _step(self, frame: Frame, recorded: bool) -> Iterator[Event]:
        self.state.frames += 1
        if self._feed and frame.time < self._feed.latest - REWIND_SECONDS:
            self.forget()
        if self._feed:
            self._feed.push(frame)
        else:
            self._feed = Feed(frame, recorded)
            self._loop = self._new_loop(self._feed)
        return self._resume()

    def _new_loop(self, feed: Feed) -> Loop:
        gaze = Gaze(self.mount, self.settings.field_of_view)
        observer = Observer(feed, gaze, self.detector, self.state)
        steering = Steering(feed, gaze, observer, self.settings, self.state)
        pace = self._pace if self.settings.pace == "human" else None
        reciter = Reciter(feed, gaze, observer, steering, self.line_reader, pace)
        return Loop(feed, gaze, observer, steering, reciter, Arrival(feed), self.state)

    def finish(self) -> Iterator[Event]:
        """The stream has ended: read what is left in its last frame, and forget the scene."""
        if self._feed:
            self._feed.ended = True
            yield from self._resume()
        self.forget()

    def _resume(self) -> Iterator[Event]:
        assert self._loop
        routine = self._routine = self._routine or self._loop.run()
        while self._routine is routine:
            try:
                event = next(routine, None)
            except BaseException:
                self._routine = None
                raise
            if event is None:
                return
            self.state.words += isinstance(event, Word)
            yield event

    def read_video(
        self, path: Path, after_frame: Callable[[Frame], object] = lambda frame: None
    ) -> Iterator[Event]:
        """Read a video file, as a scene of its own and with no head to wait for."""
        settings = self.settings
        self.settings = replace(settings, fixed_camera=True, pace="fast")
        try:
            self.forget()
            for frame in video_frames(path):
                yield from self._step(frame, recorded=True)
                after_frame(frame)
            yield from self.finish()
        except GazeReaderError:  # The file is damaged, but what it held is still reported.
            yield from self.finish()
            raise
        finally:
            self.settings = settings
            self.forget()

    def annotated_view(self) -> Image | None:
        """The view being read, with its words and the gaze; None before the first."""
        observer = self._observer()
        return draw_view(observer.scene, observer.view) if observer else None

    def scanpath_picture(self) -> Image | None:
        """The whole scene so far, stitched together, with every word and fixation."""
        observer = self._observer()
        return draw_scanpath(observer.scene) if observer else None

    def _observer(self) -> Observer | None:
        return self._loop.observer if self._loop and self._loop.observer.has_scene else None

    def read_image(self, image: Image) -> Iterator[Event]:
        """Read a still picture, as a scene of its own."""
        view, transcript = StillView(image), Transcript()
        camera = Camera.from_field_of_view(
            image.shape[1], image.shape[0], self.settings.field_of_view
        )
        recent: deque[ReadWord] = deque(maxlen=30)
        self.line_reader.forget()
        for row in reading_order(self.detector.lines(image)):
            for line in row:
                for step in self.line_reader.read(view, line):
                    if isinstance(step, Look):
                        x, y, *ray = np.r_[step.point, camera.rays(step.point)].tolist()
                        yield Fixation(0.0, (x, y), (ray[0], ray[1], ray[2]))
                    elif isinstance(step, ReadWord) and not any(map(step.repeats, recent)):
                        recent.append(step)
                        yield transcript.word(step, view)
            yield from transcript.end_line()
        yield SceneRead(transcript.words)
