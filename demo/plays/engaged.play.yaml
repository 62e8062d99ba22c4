# Look everywhere, tell Dilys about Perth, and keep the clock running.
steps:
  - occasion: start
    expect: { winner: arrival, quests: { lineNine: active } }
  - occasion: visit
    target: place.clockRoom
    choose: { ask: [voice, discs, callers, leave] }
    expect: { winner: clockRoom }
  - { occasion: visit, target: place.frameRoom, expect: { winner: frameRoom } }
  - { occasion: visit, target: place.canteen, expect: { winner: canteen } }
  - advance: slot
    choose: { falling: dive }
    bridges: { minigame: [{ rank: gold }] }
    expect: { winner: lamp, state: { run.perfect: true } }
  - occasion: visit
    target: place.flat
    choose: { why: spoon, stay: [perth, review, two] }
    expect: { winner: flat, quests: { lineNine: complete } }
  - { advance: slot, choose: { answer: tell }, expect: { winner: roof } }
  - { advance: slot, choose: { decide: engaged }, expect: { winner: two } }
expect:
  end: terminal
  state: { run.ending: engaged }
  transcriptContains:
    - "I never heard anything so heartless."
    - "Back in a bit, love."
