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
    bridges: { minigame: [{ score: 97, rank: gold, cleared: true }] }
    expect: { winner: lamp, state: { run.score: 97 } }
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
    - "I'd give you 97 out of a hundred."
    - "Back in a bit, love."
