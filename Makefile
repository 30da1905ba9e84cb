# `make demo` and `make test` need only Python 3.10 or later: the rest goes into $(VENV).
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

# Where a ROS 2 is sourced, use its rclpy. Elsewhere, take rclpy from PyPI.
ifdef ROS_DISTRO
VENV_OPTIONS := --system-site-packages
EXTRAS := $(ROS_DISTRO),test,lint
else
EXTRAS := ros,test,lint
endif

.PHONY: demo test lint clean

demo: $(VENV)/installed
	$(BIN)/gaze-reader demo $(ARGS)

test: $(VENV)/installed
	$(BIN)/python -m pytest --numprocesses 2 --dist loadfile $(ARGS)

lint: $(VENV)/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

clean:
	rm -rf $(VENV) build dist ros2_ws/build ros2_ws/install ros2_ws/log

$(VENV)/installed: setup.py
	$(PYTHON) -m venv $(VENV_OPTIONS) $(VENV)
	touch $(VENV)/COLCON_IGNORE
	$(BIN)/python -m pip install "pip>=23"
	$(BIN)/python -m pip install --editable ".[$(EXTRAS)]"
	touch $@
