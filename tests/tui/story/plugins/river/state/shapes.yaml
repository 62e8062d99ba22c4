stateShapes:
  - name: crossing
    fields:
      - { name: strokes, type: int, default: 0 }
      - { name: wet, type: bool, default: false }
