# Ferro et al.'s reader: the trained lexical map, one cell a look, and a head that follows
# every fixation. The simulated page shows verbs that the map was trained on.
/**:
  ros__parameters:
    language: it
    planner: map
    model: italian_verbs
    fovea: 1
    head:
      deadband: 0.0
    sim:
      text: |-
        parlare credo vediamo aspettate
        prendono guardi mettiamo sentire
        facciamo sembrano vedete parlo
