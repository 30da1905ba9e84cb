# Pollen Robotics Reachy 2, from pollen-robotics/reachy2_core (develop, July 2025).
# Not tried on hardware.
/**:
  ros__parameters:
    camera:
      topic: teleop_camera/left_image/image_raw
      info_topic: teleop_camera/left_image/image_raw/camera_info
      # The camera rectifies them itself (pollen-robotics/pollen-vision 2.1.0), whatever the topic
      # is called. K and D are the raw fisheye's.
      rectified: true
    head:
      command: positions
      command_topic: neck_forward_position_controller/commands
      joints: [neck_roll, neck_pitch, neck_yaw]
      fixed_positions: [0.0]
      pan_joint: neck_yaw
      tilt_joint: neck_pitch
      # The neck is a parallel joint with no limits per axis, so these are cautious choices.
      pan_min: -0.8
      pan_max: 0.8
      tilt_min: -0.5
      tilt_max: 0.5
      pan_speed: 1.0
      tilt_speed: 1.0
