rewardKinds:
  SHELLS: { credits: user.shells }
  FRIEND: { target: { entity: person, required: true }, effects: { asserts: ["friend(@target)"] } }
