pluginsDir: plugins/
defaultProfile: fair
profiles:
  fair:
    plugins: { fair: true }
defaults:
  luteVersion: "0.53.0"
  uses: [world.schema.yaml]
