state:
  run.day: { type: int, default: 1, owner: engine }
  run.slot: { type: { enum: [morning, night] }, default: morning, owner: engine }
  run.fish: { type: int, default: 0 }
  run.roll: { type: int, default: 0 }
  run.trust: { type: int, default: 0, per: person }
  user.shells: { type: int, default: 0 }
  season.fair.stalls: { type: int, default: 0 }
clock:
  day: run.day
  slot: run.slot
  slots: [morning, night]
  raise: { slot: tick, dayStart: dawn, dayEnd: dusk }
  week: { length: 3, labels: [Ebb, Flood, Slack] }
  days: 9
seasons:
  fair: { live: "clock.weekday == 1" }
terminal: "run.fish > 14"
entities:
  person: { members: [ada, bo, cy] }
  place: { members: [pier, inn, reef] }
relations:
  at: { args: [person, place], tier: run, key: [0] }
  path: { args: [place, place], tier: run }
  friend: { args: [person], tier: user }
  near: { args: [place], derive: true }
  away: { args: [person], derive: true }
  crowd: { args: [place], derive: true }
facts: ["at(ada, pier)", "at(bo, inn)", "at(cy, reef)", "path(pier, inn)"]
rules:
  - "near(pier) :- cel(\"run.fish >= 0\")"
  - "near(B) :- near(A), path(A, B)"
  - "away(P) :- at(P, L), not near(L)"
  - "crowd(L) :- place(L), count(at(_, L)) >= 2"
