directives:
  - name: dice
    layer: bridge
    semantics: [bridgeCall]
    bridge: { service: table, operation: roll }
    effects:
      writes:
        - { scope: run, path: [roll], value: { fromBridgeResult: roll } }
        - { scope: user, path: [shells], value: { op: increment, by: 1 } }
