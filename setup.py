from glob import glob

from setuptools import find_packages, setup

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
    install_requires=[
        "aiohttp>=3.9",
        "matplotlib",
        "numba",
        "numpy>=1.26",
        "onnx",
        "onnxruntime",
        "opencv-python-headless>=4.6",
        "pillow",
        "platformdirs",
        "pocketsphinx>=5",
        "pytesseract",
        "pyyaml",
        "rapidocr>=3.10,<3.11",
        "rosbags>=0.11",
        "tqdm",
        "wordfreq>=3",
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
        "lint": ["mypy", "ruff", "types-PyYAML"],
        "test": ["hypothesis", "pytest", "selenium"],
    },
    entry_points={"console_scripts": ["gaze-reader = gaze_reader.cli.main:main"]},
)
