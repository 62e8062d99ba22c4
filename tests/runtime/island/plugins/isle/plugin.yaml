id: isle
version: 0.1.0
kind: capability
depends: [{ id: lute.core, range: "^0.0.1" }]
exports:
  occasions: occasions/
  events: events/
  directives: directives/
  bridge: bridge/
  rewardKinds: rewardkinds/
