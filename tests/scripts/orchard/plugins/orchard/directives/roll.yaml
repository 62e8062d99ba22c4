directives:
  - name: roll
    layer: bridge
    attrs:
      - { name: resultKey, required: true, type: { slotId: { namespace: scene.roll } } }
    semantics: ["writes.sceneState", "bridgeCall"]
    state:
      declares:
        - { scope: scene, path: [roll, { fromAttr: { name: resultKey, slotType: localId } }], shape: rollResult }
    effects:
      writes:
        - { scope: scene, path: [roll, { fromAttr: { name: resultKey } }, won], value: { fromBridgeResult: won } }
    bridge: { service: dice, operation: roll }
