directives:
  - name: row
    layer: bridge
    attrs:
      - { name: prompt, required: true, type: string }
      - { name: resultKey, required: true, type: { slotId: { namespace: scene.row } } }
    semantics: ["writes.sceneState", "bridgeCall"]
    state:
      declares:
        - { scope: scene, path: [row, { fromAttr: { name: resultKey, slotType: localId } }], shape: crossing }
    effects:
      writes:
        - { scope: scene, path: [row, { fromAttr: { name: resultKey } }, strokes], value: { fromBridgeResult: strokes } }
        - { scope: scene, path: [row, { fromAttr: { name: resultKey } }, wet], value: { fromBridgeResult: wet } }
    bridge: { service: oars, operation: row }
