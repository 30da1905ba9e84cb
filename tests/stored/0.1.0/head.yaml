# Focal length 553 px, delay 0.06 s.
/**:
  ros__parameters:
    camera.info_topic: teleop_camera/left_image/image_raw/camera_info
    camera.reliability: auto
    camera.topic: teleop_camera/left_image/image_raw
    camera.transport: auto
    field_of_view: 1.049
    format_version: 1
    head.camera_roll: 0.0
    head.command: positions
    head.command_topic: neck_forward_position_controller/commands
    head.deadband: 0.1
    head.fixed_positions:
    - 0.0
    head.joint_states_topic: joint_states
    head.joints:
    - neck_roll
    - neck_pitch
    - neck_yaw
    head.look_distance: 1.0
    head.pan_joint: neck_yaw
    head.pan_max: 0.8
    head.pan_min: -0.8
    head.pan_sign: 1
    head.pan_speed: 1.0
    head.rate: 50.0
    head.tilt_joint: neck_pitch
    head.tilt_max: 0.5
    head.tilt_min: -0.5
    head.tilt_sign: -1
    head.tilt_speed: 1.0
    head.timeout: 1.0
    head.tolerance: 0.05
    patience: 1.56
