# A camera with no head: the reader reads what is in view and sends no commands.
/**:
  ros__parameters:
    head:
      command: none
