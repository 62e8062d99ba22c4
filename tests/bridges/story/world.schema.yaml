state:
  run.ribbons: { type: int, default: 0 }
  run.coins: { type: int, default: 0, owner: engine }
cast:
  odile: { name: Odile }
