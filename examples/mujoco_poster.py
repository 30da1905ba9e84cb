"""A MuJoCo head reads a poster twice as wide as its view. Needs the extra `mujoco`, and no ROS.

python examples/mujoco_poster.py [SCANPATH.png]
"""

import sys

import cv2

from gaze_reader import Line, Reader, SimSettings, open_head, simulate

reader = Reader()
head = open_head(SimSettings(engine="mujoco", span=2.0))
for event in simulate(reader, head):
    if isinstance(event, Line):
        print(f"{head.time:5.1f} s  {event.text}")
cv2.imwrite(sys.argv[1] if len(sys.argv) > 1 else "scanpath.png", reader.scanpath_picture())
