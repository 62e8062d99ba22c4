directives:
  - name: minigame
    layer: bridge
    attrs:
      - { name: resultKey, required: true, type: { slotId: { namespace: scene.minigame } } }
      # A string, because Lute admits no translatable `text` attribute on a bridge.
      - { name: prompt, required: true, type: string }
    semantics: ["writes.sceneState", "bridgeCall"]
    state:
      declares:
        - { scope: scene, path: [minigame, { fromAttr: { name: resultKey, slotType: localId } }], shape: minigameResult }
    effects:
      writes:
        - { scope: scene, path: [minigame, { fromAttr: { name: resultKey } }, score], value: { fromBridgeResult: score } }
        - { scope: scene, path: [minigame, { fromAttr: { name: resultKey } }, rank], value: { fromBridgeResult: rank } }
        - { scope: scene, path: [minigame, { fromAttr: { name: resultKey } }, cleared], value: { fromBridgeResult: cleared } }
    bridge: { service: minigame, operation: play }
