directives:
  - name: minigame
    layer: bridge
    attrs:
      - { name: resultKey, required: true, type: { slotId: { namespace: scene.minigame } } }
    semantics: ["writes.sceneState", "bridgeCall"]
    state:
      declares:
        - { scope: scene, path: [minigame, { fromAttr: { name: resultKey, slotType: localId } }], shape: minigameResult }
    effects:
      writes:
        - { scope: scene, path: [minigame, { fromAttr: { name: resultKey } }, rank], value: { fromBridgeResult: rank } }
    bridge: { service: minigame, operation: play }
