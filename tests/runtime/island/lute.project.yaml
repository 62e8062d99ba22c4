# A small story with every moving part, for the property tests.
defaultProfile: game
profiles:
  game:
    plugins: { isle: true }
defaults:
  uses: [world.schema.yaml]
