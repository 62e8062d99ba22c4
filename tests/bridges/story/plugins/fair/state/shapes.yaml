stateShapes:
  - name: throw
    fields:
      - { name: score, type: int, default: 0 }
      - { name: rank, type: { enum: [fail, bronze, silver, gold] }, default: fail }
      - { name: cleared, type: bool, default: false }
      - { name: attempts, type: int, default: 0 }
