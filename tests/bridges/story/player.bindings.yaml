bindingsVersion: "0.53"
flow:
  newGame: { occasion: start }
