pluginsDir: plugins/
defaultProfile: game
profiles:
  game:
    plugins: { exchange: true }
defaults:
  luteVersion: "0.53.0"
  contentLang: en
  pov: you
  uses: [world.schema.yaml]
