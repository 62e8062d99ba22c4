state:
  run.day: { type: int, default: 1, owner: engine }
  run.slot: { type: { enum: [dawn, noon, night] }, default: dawn, owner: engine }
  run.apples: { type: int, default: 0 }
  run.sold: { type: bool, default: false }
  user.harvests: { type: int, default: 0 }
enums:
  emotion: [glad, cross]
entities:
  picker: { members: [wyn, odo] }
  tool: { members: [ladder, key] }
relations:
  carries: { args: [picker, tool], tier: run }
  climber: { args: [picker], derive: true }
rules:
  - "climber(P) :- carries(P, ladder)"
terminal: "run.sold"
clock:
  day: run.day
  slot: run.slot
  slots: [dawn, noon, night]
  raise: { slot: bell, dayEnd: dusk }
  week: { length: 2, first: 0, labels: [Pick, Press] }
  days: 3
cast:
  wyn: { name: Wyn }
  odo: { name: Odo }
