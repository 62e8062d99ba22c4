stateShapes:
  - name: minigameResult
    fields:
      - { name: rank, type: { enum: [fail, bronze, silver, gold] }, default: fail }
