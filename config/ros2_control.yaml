# A pan-tilt head on ros2_control's joint_trajectory_controller. These are the defaults: copy this
# file and put in your own names and limits. `joints` must list all of the controller's joints
# when it has more than these two.
/**:
  ros__parameters:
    camera:
      topic: image_raw
    head:
      command: trajectory
      command_topic: head_controller/joint_trajectory
      pan_joint: head_pan_joint
      tilt_joint: head_tilt_joint
      pan_sign: 1 # positive turns left
      tilt_sign: 1 # positive looks down
      pan_min: -1.3
      pan_max: 1.3
      tilt_min: -0.75
      tilt_max: 0.75
      pan_speed: 1.5
      tilt_speed: 1.5
