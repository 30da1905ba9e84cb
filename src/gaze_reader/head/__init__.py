"""Camera geometry, kinematics, limits and settling."""
