# Leave the visit until the spare hour, then take Dilys the disc.
steps:
  - { occasion: start, expect: { winner: arrival } }
  - advance: slot
    choose: { falling: toolbag }
    bridges: { minigame: [{ rank: bronze }] }
    expect: { winner: lamp }
  - { advance: slot, choose: { answer: hello }, expect: { winner: roof } }
  - occasion: visit
    target: place.flat
    choose: { why: young, stay: [review, two] }
    expect: { winner: flat, quests: { lineNine: complete } }
  - { advance: slot, choose: { decide: glass }, expect: { winner: two } }
expect:
  end: terminal
  state: { run.ending: glass }
  transcriptContains: ["I haven't the faintest idea."]
