pluginsDir: plugins/
defaultProfile: game
profiles:
  game:
    plugins: { orchard: true }
defaults:
  luteVersion: "0.53.0"
  pov: wyn
  uses: [world.schema.yaml]
