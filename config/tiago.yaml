# PAL TIAGo, from pal-robotics/tiago_robot (humble-devel, March 2024). Not tried on hardware.
/**:
  ros__parameters:
    camera:
      topic: head_front_camera/rgb/image_raw
    head:
      command: trajectory
      command_topic: head_controller/joint_trajectory
      pan_joint: head_1_joint
      tilt_joint: head_2_joint
      tilt_sign: -1 # positive looks up
      # The soft limits: 0.07 rad inside 75 degrees of pan, and -60 to 45 degrees of tilt.
      pan_min: -1.238
      pan_max: 1.238
      tilt_min: -0.977
      tilt_max: 0.715
      # Half of what the joints allow.
      pan_speed: 1.5
      tilt_speed: 1.5
