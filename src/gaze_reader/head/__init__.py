"""The head: its joints, limits, controller and calibration."""
