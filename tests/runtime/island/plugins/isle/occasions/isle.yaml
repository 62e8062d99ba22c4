occasions:
  talk: { target: { prefix: npc, entity: person }, raisedWhen: "!holds('away', [occasion.target])" }
  board: { select: all }
  catch: { payload: { weight: int } }
  tick: { select: sequence }
  dawn: { select: sequence }
  dusk: { judge: before }
  album: { outsideRun: true }
