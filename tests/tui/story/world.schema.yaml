enums:
  slot: [morning, evening]
  ending: [none, across]
  emotion: [calm, cross]
  anchor: { members: [left, right], default: left }
  action: { members: [enter, leave], exits: [leave] }
  vfxType: [flash]
  textStyle: [loud]

state:
  run.day: { type: int, default: 1, owner: engine }
  run.slot: { type: { domain: slot }, default: morning, owner: engine }
  run.ending: { type: { domain: ending }, default: none }
  run.fare: { type: bool, default: false }

clock:
  day: run.day
  slot: run.slot
  slots: [morning, evening]
  days: 2

terminal: "run.ending != 'none'"

entities:
  place:
    members: [boat, hut, board]

cast:
  you: { name: You }
  ines: { name: Ines }
  goose: { name: The Goose }
