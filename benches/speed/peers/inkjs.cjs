// Compiles or plays an ink story with inkjs.
// Usage: `node inkjs.cjs compile STORY.ink OUT.json` or `node inkjs.cjs play STORY.json SECONDS`.
const fs = require("node:fs");
const { Compiler, Story } = require("inkjs/full");

const [command, path, last] = process.argv.slice(2);
const now = () => performance.now() / 1000;

function play(seconds) {
  const loading = now();
  const story = new Story(fs.readFileSync(path, "utf8"));
  story.Continue();
  const playing = now();
  let lines = 0;
  while (now() - playing < seconds) {
    for (; story.canContinue; lines++) story.Continue();
    const open = story.currentChoices.length;
    if (open === 0) story.ResetState();
    else story.ChooseChoiceIndex(Math.floor(Math.random() * open));
  }
  console.log(JSON.stringify({ load: playing - loading, lines, seconds: now() - playing }));
}

if (command === "compile") {
  fs.writeFileSync(last, new Compiler(fs.readFileSync(path, "utf8")).Compile().ToJson());
} else {
  play(Number(last));
}
