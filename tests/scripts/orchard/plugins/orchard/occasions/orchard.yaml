occasions:
  start: { select: first }
  talk: { select: first, target: { prefix: npc, entity: picker } }
  weigh: { select: first, payload: { kilos: int } }
  board: { select: all }
  bell: { select: sequence }
  dusk: { select: first }
  shake: { select: first }
  wasp: { select: first }
  cellar: { select: first, raisedWhen: "holds('carries', ['wyn', 'key'])" }
