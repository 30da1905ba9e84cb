"""Thin ROS 2 nodes, message conversion and bags."""
