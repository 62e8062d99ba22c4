bridgeCapabilities:
  - service: oars
    operation: row
    replay: recorded
    result:
      - { name: strokes, type: int }
      - { name: wet, type: bool }
