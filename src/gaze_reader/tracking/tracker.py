"""Keeps a list of tracks up to date: follow, check, detect, associate, forget."""

from gaze_reader.arrays import Floats
from gaze_reader.detection.detector import Detector
from gaze_reader.geometry.lines import TextLine
from gaze_reader.tracking.appearance import RELATED, Comparison
from gaze_reader.tracking.association import associate, refit
from gaze_reader.tracking.checking import ALIKE, check
from gaze_reader.tracking.identity import (
    found_again,
    has_slipped,
    is_remnant,
    successor,
    superseded,
)
from gaze_reader.tracking.layout import Row, lay_out, with_absent
from gaze_reader.tracking.motion import CameraMotion, relocate
from gaze_reader.tracking.panorama import Panorama, sample_rays
from gaze_reader.tracking.patches import AMPLE_HEIGHT
from gaze_reader.tracking.search import LEAST_CLOSE_ASPECT, Searcher, painted
from gaze_reader.tracking.stream import SLIDE_SECONDS, Stream
from gaze_reader.tracking.track import Track
from gaze_reader.tracking.view import View

# Seconds between inspections of a moving picture: with text in doubt, and with none.
EAGER, RELAXED = 0.11, 0.24
# How long views that a quick movement has smeared are passed over.
LONGEST_SMEAR = 0.6
# Working pixels a second, from which no frame is skipped.
HURRY_SPEED = 250.0
NEW_GROUND = 0.02
NEARER = 1.25
# A page has been replaced if this share of its words in view has, in this many lines.
MOSTLY, SEVERAL_LINES = 0.6, 3
# Seconds that a track is kept: missing, carried out of view, and either but never reported.
MEMORY_SECONDS, DRIFT_SECONDS, UNTOLD_SECONDS = 5.0, 20.0, 1.5
# In radians.
MOST_DRIFT = 2.0


class Tracker:
    """`view` is the newest. Tracks are placed only in views that are inspected, which are counted.

    `merged` collects the tracks that others have absorbed, and `pages` counts replaced pages.
    """

    view: View

    def __init__(self, detector: Detector, roll: float, has_head: bool) -> None:
        self._roll, self._has_head = roll, has_head
        self.searcher, self._motion = Searcher(detector, roll), CameraMotion()
        self.tracks: list[Track] = []
        self.merged: list[Track] = []
        self.panorama = Panorama()
        self.inspections = self.pages = 0
        self._rows: list[Row] = []
        self._is_laid_out = True
        self._inspected: View
        self._inspected_at, self._exposures = 0.0, 1

    @property
    def rows(self) -> list[Row]:
        """The tracks in reading order."""
        if not self._is_laid_out:
            known = {track for row in self._rows for track in row.tracks}
            kept = [track for track in self.tracks if not track.retired]
            absent = {track for track in kept if track in known and not track.is_there}
            present = lay_out([track for track in kept if track not in absent], self._roll)
            self._rows, self._is_laid_out = with_absent(present, self._rows, absent), True
        return self._rows

    def update(self, stream: Stream) -> None:
        """Take in the stream's newest frame, if it shows anything new."""
        if not stream.exposure or (self.inspections and self._is_behind(stream)):
            stream.expose()
        assert stream.exposure
        if stream.is_exposing:
            return
        view = stream.exposure.view
        if not self.inspections:
            self.begin(view)
        elif view is not self.view:
            self._follow(view, stream)
            pause = EAGER if any(map(self._is_in_doubt, self.tracks)) else RELAXED
            if view.motion != "moving" or view.is_last or view.now - self._inspected_at > pause:
                self._inspect(view)
        elif view.exposures > self._exposures:
            self._inspect(view, everywhere=True)
        elif view.motion == "unknown" and (stream.motion == "still" or stream.ended):
            self._note_that_it_was_still()

    def begin(self, view: View) -> None:
        """Start from `view`. Tracks from before it can be found again only by their text."""
        self.tracks = [track for track in self.tracks if track.told]
        for track in self.tracks:
            track.lose(view.now)
            track.retired, track.is_adrift, track.patches = True, True, []
        self.view = self._inspected = view
        self.panorama = Panorama()
        self._inspect(view, everywhere=True)

    def turn_to(self, view: View, motion: Floats) -> None:
        """Go on from a view that a head has turned to."""
        if (self.view.motion, view.motion) == ("unknown", "still"):
            self._note_that_it_was_still()
        self.view = view
        self._motion.forget()
        self.panorama.move(motion)
        for track in self.tracks:
            track.move(motion)
        new_ground = 1 - self.panorama.seen(sample_rays(view.camera)).mean()
        self._inspect(view, everywhere=new_ground > NEW_GROUND, turned=True)

    def search_inside(self, blot: Track) -> None:
        before = set(self.tracks)
        self._take_in_close(self.searcher.inside(self.view, blot))
        blot.looks.searched_size, self._is_laid_out = blot.size(self.view), False
        for track in (track for track in self.tracks if track not in before):
            track.motion = blot.motion
            track.note_sighting(self.view)

    def identify(self, track: Track) -> bool:
        """Now that it has been read, join it to any track of the same print. Whether it is kept."""
        if track not in self.tracks:
            return False
        if successor(track, self.tracks) or is_remnant(track, self.tracks):
            self.drop(track)
            return False
        if (not track.told or has_slipped(track)) and (old := found_again(track, self.tracks)):
            track.trade_identity(old)
            if old.is_present and old.in_view:  # It had slipped onto other print.
                old.change, old.awaits_report = "rewritten" if old.told else "", True
            elif not old.told:
                self.drop(old)
        return True

    def drop(self, track: Track) -> None:
        self.tracks.remove(track)
        track.release()
        self._is_laid_out = False

    def _note_that_it_was_still(self) -> None:
        self.view.motion = "still"
        for track in self.tracks:
            was_read = bool(track.belief.examined) and track.best.time == self.view.time
            track.looks.at_rest |= was_read or bool(track.placement and track.placement.is_read)
            track.motion = "still"

    def _is_behind(self, stream: Stream) -> bool:
        if stream.is_exposing or not stream.exposure or stream.exposure.view is not self.view:
            return False
        if self.view.exposures > self._exposures:  # Frames that were waited for come first.
            return False
        if stream.changed_at > self.view.now or self.view.motion != "moving":
            return stream.changed_at > self.view.now
        waiting = any(
            self._is_in_doubt(track) and track.motion == "moving" for track in self.tracks
        )
        return (
            stream.motion == "still"
            or stream.ended
            or (waiting and stream.now - self._inspected_at > EAGER)
        )

    def _is_in_doubt(self, track: Track) -> bool:
        return track.is_wanted or track.missing_since == self._inspected_at

    def _follow(self, view: View, stream: Stream) -> None:
        before, self.view = self.view, view
        if view.image.shape[:2] != before.image.shape[:2]:
            view.motion = "unknown"
            self._motion.forget()
            return
        self.panorama.move(self._motion.carry(self.tracks, before, view))
        self.searcher.shift += self._motion.shift
        stream.hurried = self._motion.shift > HURRY_SPEED * (view.now - before.now)
        if stream.interval > SLIDE_SECONDS and not self._motion.is_followed:
            view.motion = "still"

    def _inspect(self, view: View, everywhere: bool = False, turned: bool = False) -> None:
        """Check the tracks against a view, and search it for text that is new or has changed."""
        self._inspected_at, is_moving = view.now, view.motion == "moving"
        changed = (
            None if everywhere or turned else view.thumbnail.changes(self._inspected.thumbnail)
        )
        differing, is_smeared = check(self.tracks, view, changed, turned)
        may_wait = is_moving and not (everywhere or turned or view.is_last)
        if is_smeared and may_wait and view.now - self._inspected.now < LONGEST_SMEAR:
            for track in self.tracks:
                track.placement = None
            return
        lost = [
            t for t, seen in differing.items() if t.reckoning.was_jolted and seen.likeness < ALIKE
        ]
        if relocate(lost, self.tracks, view):
            differing = check(self.tracks, view, None, turned).differing
        if not is_moving or (view.is_last and not self._motion.is_followed):
            everywhere |= self._retire_if_replaced(differing, view)
        for track, comparison in differing.items():
            track.lose(view.now, comparison.covered)
        if everywhere:
            self._take_in(self.searcher.everywhere(view))
        elif turned:
            self._take_in(
                self.searcher.around(
                    view, [t for t in self.tracks if t in differing or t.is_wanted]
                )
            )
        else:
            shaped = self._search_closely(view, differing) if is_moving else set()
            self._take_in(self.searcher.what_has_changed(view, self.tracks, differing), shaped)
        self._note(view)

    def _retire_if_replaced(self, differing: dict[Track, Comparison], view: View) -> bool:
        """When a page is replaced, its tracks out of view are in doubt too."""
        words = {t: len(t.belief.legible) for t in self.tracks if t.in_view and t.is_present}
        other = [
            n for t, n in words.items() if n and t in differing and differing[t].likeness < RELATED
        ]
        if sum(other) <= MOSTLY * sum(words.values()):
            return False
        for track in self.tracks:
            track.retired |= not track.in_view or (
                track in differing and len(other) >= SEVERAL_LINES
            )
            if not track.in_view and not track.is_adrift:
                track.doubted_at = view.now
        self.panorama, self.pages = Panorama(), self.pages + 1
        return True

    def _search_closely(self, view: View, differing: dict[Track, Comparison]) -> set[Track]:
        """A moving track is outlined anew before it is read again."""
        wanted = [
            track
            for track in self.tracks
            if track.is_wanted
            and track.motion == "moving"
            and (track.may_gain_from(view) or any(track.open))
        ]
        changed = [track for track in differing if track.told and track.missing_since != view.now]
        # From nearer by, a sign may turn out to have more lines.
        nearer = [track for track in self.tracks if _has_come_nearer(track, view)]
        for track in nearer:
            track.looks.searched_size = track.size(view)
        found = self._take_in_close(self.searcher.closely(view, wanted + changed + nearer))
        for track in wanted:
            track.misses += track not in found
        return found

    def _take_in_close(self, lines: list[TextLine]) -> set[Track]:
        found = self._take_in(lines, least_aspect=LEAST_CLOSE_ASPECT)
        for track in superseded(self.tracks, found):
            self.drop(track)
        return found

    def _take_in(
        self, lines: list[TextLine], shaped: set[Track] | None = None, least_aspect: float = 0.0
    ) -> set[Track]:
        """Returns the tracks that were detected. Those already `shaped` stay as they are."""
        view, is_moving = self.view, self.view.motion == "moving"
        matches, strays = associate(self.tracks, lines, self.merged)
        for track, own in matches.items():
            # In a moving picture, one odd frame is no change.
            is_odd = (
                is_moving and not view.is_last and track.told and track.missing_since == view.now
            )
            if not is_odd and track not in (shaped or ()):
                if track.missing_since is not None:
                    track.renew(view.now)
                strays += refit(track, own, view)
        new = [Track(line, view) for line in strays if line.length > least_aspect * line.height]
        for track in new if is_moving and self._motion.shift > 1 else ():
            track.moved_at = view.now
        self.tracks += new
        return {*matches, *new}

    def _note(self, view: View) -> None:
        self._inspected, self._exposures, self._is_laid_out = view, view.exposures, False
        self.inspections += 1
        for track in list(self.tracks):
            if heir := successor(track, self.tracks):
                heir.block = track.block if heir.block is None else heir.block
                self.merged.append(track)
            if heir or _is_forgotten(track, view.now):
                self.drop(track)
        shown = [track for track in self.tracks if track.placement and track.is_present]
        for track in shown:
            track.note_sighting(view)
        if not view.is_last:
            view.thumbnail.attend_to(painted(view, shown))
            if self._has_head:
                self.panorama.add(view)


def _has_come_nearer(track: Track, view: View) -> bool:
    is_shown = track.told and track.placement and track.is_present
    return bool(is_shown) and NEARER * track.looks.searched_size < track.size(view) < AMPLE_HEIGHT


def _is_forgotten(track: Track, now: float) -> bool:
    has_drifted_off = track.is_adrift and not track.in_view
    if has_drifted_off and (track.probes[:, 2].min() <= 0 or track.reckoning.drift > MOST_DRIFT):
        return not (track.awaits_report and track.belief.legible)
    if track.awaits_report and not track.is_there:
        return False
    if track.missing_since is not None:
        return now - track.missing_since > (MEMORY_SECONDS if track.told else UNTOLD_SECONDS)
    if has_drifted_off:
        return now - track.seen_at > (DRIFT_SECONDS if track.told else UNTOLD_SECONDS)
    # A shape that the detector has given up, such as several lines run together.
    return track.misses > track.detections + 1 and track.block is None and not track.belief.legible
