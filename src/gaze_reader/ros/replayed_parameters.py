"""Print, as JSON, a bag's recorded parameters that a configuration leaves unset.

python3 -m gaze_reader.ros.replayed_parameters BAG CONFIG NAMESPACE

replay.launch.py runs this as a program, because `ros2 launch` itself runs under the system's
Python, which lacks the libraries in the nodes' virtual environment.
"""

import json
import sys
from pathlib import Path

from gaze_reader.errors import GazeReaderError
from gaze_reader.ros.bag import Bag
from gaze_reader.ros.config import Values, load_config
from gaze_reader.ros.recording import recorded_parameters


def replayed_parameters(path: str, config: str, namespace: str) -> Values:
    configured = load_config(config, namespace)
    with Bag(Path(path).expanduser()) as bag:
        recorded = recorded_parameters(bag)
    return {name: v for name, v in recorded.items() if name not in configured and v != []}


if __name__ == "__main__":
    try:
        print(json.dumps(replayed_parameters(*sys.argv[1:])))
    except (GazeReaderError, OSError) as error:
        sys.exit(str(error))
