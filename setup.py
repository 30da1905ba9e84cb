from glob import glob

from setuptools import find_packages, setup

# In a ROS 2 installation, Ubuntu's Python packages show through. Up to 24.04, ROS is built against
# numpy 1, and numba fails to import beside the `coverage` that comes with ROS's development tools.
BESIDE_UBUNTU = ["coverage>=7.6.1", "numpy<2"]

setup(
    name="gaze_reader",
    version="0.1.0",
    description="Lets a robot head read, looking only where language leaves doubt",
    license="Apache-2.0",
    python_requires=">=3.10",
    package_dir={"": "src"},
    packages=find_packages("src"),
    package_data={"gaze_reader": ["py.typed", "config/*", "data/*", "view/page/*"]},
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/gaze_reader"]),
        ("share/gaze_reader", ["package.xml"]),
        ("share/gaze_reader/config", glob("config/*")),
        ("lib/gaze_reader", glob("scripts/*")),
        ("share/gaze_reader/launch", glob("launch/*.launch.py")),
    ],
    # pip keeps an older system package unless a lower bound rules it out.
    install_requires=[
        "aiohttp>=3.11",
        "av>=17",
        "backports.zstd; python_version < '3.14'",
        "langcodes>=3.3",
        "lz4>=3.1",
        "matplotlib>=3.6",
        "numba>=0.60",
        "numpy>=1.26",
        "onnx>=1.17",
        "onnxruntime>=1.20",
        "opencv-python-headless>=4.6",
        "pi-heif>=1",
        "pillow>=11.1",
        "platformdirs>=4.2",
        "pypdfium2>=5",
        "pytesseract>=0.3.13",
        "pyyaml>=5.4",
        "rapidocr>=3.10,<3.11",
        "rosbags>=0.11.11",
        "tqdm>=4.57",
        "wordfreq>=3.1.1",
    ],
    extras_require={
        "ros": [
            "ros-rclpy[fastrtps]",
            "ros-diagnostic-msgs",
            "ros-sensor-msgs",
            "ros-std-srvs",
            "ros-trajectory-msgs",
            "ros-visualization-msgs",
        ],
        # numba imports the system's scipy, which is too old for this numpy.
        "humble": [*BESIDE_UBUNTU, "scipy>=1.11.2"],
        "jazzy": BESIDE_UBUNTU,
        "kilted": BESIDE_UBUNTU,
        "lyrical": [],
        "benchmarks": ["minisom"],
        "lint": ["mypy~=2.5.0", "ruff~=0.17.8", "types-PyYAML"],
        "mujoco": ["mujoco>=3.2"],
        "test": ["hypothesis", "pytest>=7", "pytest-xdist", "selenium"],
    },
    entry_points={"console_scripts": ["gaze-reader = gaze_reader.cli.main:main"]},
)
