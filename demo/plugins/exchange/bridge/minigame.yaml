bridgeCapabilities:
  - service: minigame
    operation: play
    replay: recorded
    result:
      - { name: rank, type: { enum: [fail, bronze, silver, gold] } }
