pluginsDir: plugins/
defaultProfile: river
profiles:
  river:
    plugins: { river: true }
defaults:
  luteVersion: "0.53.0"
  pov: you
  uses: [world.schema.yaml]
