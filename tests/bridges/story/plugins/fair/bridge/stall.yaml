bridgeCapabilities:
  - service: minigame
    operation: play
    replay: recorded
    result:
      - { name: score, type: int }
      - { name: rank, type: { enum: [fail, bronze, silver, gold] } }
      - { name: cleared, type: bool }
