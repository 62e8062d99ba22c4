stateShapes:
  - name: rollResult
    fields:
      - { name: won, type: bool, default: false }
