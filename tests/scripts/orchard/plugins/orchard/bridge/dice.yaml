bridgeCapabilities:
  - service: dice
    operation: roll
    replay: recorded
    result:
      - { name: won, type: bool }
