# FLIR PTU D46 or E46, from ros-drivers/flir_ptu (noetic-devel, September 2023): for that driver
# behind a bridge, or a port that keeps its topics. Not tried on hardware.
/**:
  ros__parameters:
    head:
      command: joint_state
      command_topic: ptu/cmd
      pan_joint: ptu_pan
      tilt_joint: ptu_tilt
      tilt_sign: -1 # positive looks up
      pan_min: -2.775
      pan_max: 2.775
      tilt_min: -0.82
      tilt_max: 0.52
      pan_speed: 1.0
      tilt_speed: 1.0
      rate: 5.0 # each setpoint is four exchanges on a serial line
