bridgeCapabilities:
  - service: table
    operation: roll
    result: [{ name: roll, type: int }]
