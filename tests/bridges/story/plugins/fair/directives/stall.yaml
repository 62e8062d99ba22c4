directives:
  - name: minigame
    layer: bridge
    attrs:
      - { name: kind, required: true, type: { enum: [rings, darts] } }
      - { name: resultKey, required: true, type: { slotId: { namespace: scene.stall } } }
      - { name: sync, type: bool, default: true }
    semantics: ["writes.sceneState", "bridgeCall"]
    state:
      declares:
        - { scope: scene, path: [stall, { fromAttr: { name: resultKey, slotType: localId } }], shape: throw }
    effects:
      writes:
        - { scope: scene, path: [stall, { fromAttr: { name: resultKey } }, score], value: { fromBridgeResult: score } }
        - { scope: scene, path: [stall, { fromAttr: { name: resultKey } }, rank], value: { fromBridgeResult: rank } }
        - { scope: scene, path: [stall, { fromAttr: { name: resultKey } }, cleared], value: { fromBridgeResult: cleared } }
        - { scope: scene, path: [stall, { fromAttr: { name: resultKey } }, attempts], value: { op: increment, by: 1 } }
    bridge: { service: minigame, operation: play }
  - name: banner
    attrs:
      - { name: words, required: true, type: text }
