# Let the countdown run out, drop the spoon, and never cross the road.
steps:
  - { occasion: start, expect: { winner: arrival } }
  - { occasion: visit, target: place.flat, expect: { winner: none } }
  - advance: slot
    choose: { falling: { timeout: true } }
    bridges: { minigame: [{ rank: fail }] }
    expect: { winner: lamp, state: { run.caught: false } }
  - { advance: slot, choose: { answer: quiet }, expect: { winner: roof } }
  - { advance: slot, choose: { decide: precisely }, expect: { winner: two } }
expect:
  end: terminal
  state: { run.ending: precisely }
  quests: { lineNine: failed }
  transcriptLacks: ["You wait for a young man to finish looking."]
