enums:
  slot:
    members: [midnight, one, oneAgain, two]
    labels: { midnight: Midnight, one: "One o'clock", oneAgain: "One o'clock, again", two: "Two o'clock" }
  ending: [none, precisely, glass, engaged]

  # Staging vocabulary. player.bindings.yaml says how each member looks and sounds.
  emotion: [neutral, happy, sad, stern, worried]
  costume: [coat]
  anchor: { members: [left, center, right], default: center }
  action: { members: [enter, slideIn, hop, tremble, leave], exits: [leave] }
  framing: [wide, close]
  cameraMove: [shake]
  cgLayout: [full, inset]
  vfxType: [flash, dusk]
  musicPlayback: { members: [change, stop, fadeOut], stops: [stop, fadeOut] }
  mood: [rain, waltz, slowPiano]
  volume: [quiet, normal]
  textStyle: [emphasis, whisper, written]

state:
  run.day: { type: int, default: 1, owner: engine }
  run.slot: { type: { domain: slot }, default: midnight, owner: engine }
  run.ending: { type: { domain: ending }, default: none }

  # What you have found out tonight.
  run.sawDisc: { type: bool, default: false }
  run.sawMeter: { type: bool, default: false }
  run.readBook: { type: bool, default: false }
  run.heardWhy: { type: bool, default: false }
  run.toldPerth: { type: bool, default: false }

  # How you did when the lamp burst.
  run.caught: { type: bool, default: false }
  run.perfect: { type: bool, default: false }
  run.lostSpoon: { type: bool, default: false }

  # What a later night remembers.
  user.nights: { type: int, default: 0 }
  user.everHeardWhy: { type: bool, default: false }

clock:
  day: run.day
  slot: run.slot
  slots: [midnight, one, oneAgain, two]
  raise: { slot: slotStart }
  week: { length: 7, first: 0, labels: [Sunday, Monday, Tuesday, Wednesday, Thursday, Friday, Saturday] }
  days: 1

terminal: "run.ending != 'none'"

entities:
  place:
    members: [clockRoom, frameRoom, canteen, flat]
    labels: { clockRoom: the clock room, frameRoom: the frame room, canteen: the canteen, flat: number four }

cast:
  you: { name: You }
  pask: { name: Mr Pask, emotions: [neutral, happy, sad, stern, worried] }
  dilys: { name: Dilys, emotions: [neutral, happy, sad, stern] }
  clock: { name: The Clock }
