# The second night remembers the first: you know about the spoon without the day book.
choose: { falling: dive, answer: tell, stay: [two] }
bridges:
  minigame:
    - { rank: silver }
    - { rank: silver }
steps:
  - occasion: start
  - advance: slot
  - { occasion: visit, target: place.flat, choose: { why: stuck } }
  - advance: slot
  - { advance: slot, choose: { decide: precisely } }
  - newRun: true
    expect: { state: { prev.run.ending: precisely, run.heardWhy: false, user.nights: 1 } }
  - occasion: start
  - advance: slot
  - { occasion: visit, target: place.flat, choose: { why: spoon } }
  - advance: slot
  - { advance: slot, choose: { decide: glass } }
expect:
  end: terminal
  state: { run.ending: glass, user.nights: 2 }
  transcriptContains:
    - "You wait for a young man to finish looking."
    - "I don't know why I said that."
    - "some years I could swear we get the whole night twice."
