bindingsVersion: "0.53"
canvas: { width: 960, height: 400 }
assets:
  fourthDisc: cg/disc.png
  recordingStudio: cg/studio.png
backgrounds:
  ropewalk: { image: bg/ropewalk.png, times: { night: bg/ropewalk.png, dawn: bg/ropewalk-dawn.png } }
  clockRoom: { image: bg/clock-room.png }
  frameRoom: { image: bg/frame-room.png }
  canteen: { image: bg/canteen.png }
  numberFour: { image: bg/flat.png, times: { dawn: bg/flat-dawn.png } }
  roof: { image: bg/roof.png }
characters:
  pask:
    nameColor: "#e0a850"
    sprite:
      default: cast/pask-neutral.png
      emotions:
        neutral: cast/pask-neutral.png
        happy: cast/pask-happy.png
        sad: cast/pask-sad.png
        stern: cast/pask-stern.png
        worried: cast/pask-worried.png
    costumes:
      coat:
        default: cast/pask-coat-neutral.png
        emotions:
          neutral: cast/pask-coat-neutral.png
          happy: cast/pask-coat-happy.png
          sad: cast/pask-coat-sad.png
          stern: cast/pask-coat-stern.png
          worried: cast/pask-coat-worried.png
  dilys:
    nameColor: "#e58a9a"
    sprite:
      default: cast/dilys-neutral.png
      emotions:
        neutral: cast/dilys-neutral.png
        happy: cast/dilys-happy.png
        sad: cast/dilys-sad.png
        stern: cast/dilys-stern.png
anchors: { left: { x: 0.22 }, center: { x: 0.5 }, right: { x: 0.78 } }
actions:
  enter: { effect: fadeIn, duration: 0.4 }
  slideIn: { effect: slideIn, duration: 0.5 }
  hop: { effect: hop, duration: 0.35 }
  tremble: { effect: shake, duration: 0.5, strength: 10 }
  leave: { effect: fadeOut, duration: 0.4 }
framing: { wide: { zoom: 1.0 }, close: { zoom: 1.5 } }
cameraMove: { shake: { effect: shake, duration: 0.6, strength: 20 } }
cgLayouts: { full: { fit: cover }, inset: { fit: contain, scale: 0.9 } }
textStyles:
  emphasis: { fontWeight: bold }
  whisper: { alpha: 0.6 }
  written: { fontStyle: italic }
vfx:
  flash: { effect: flash, color: "#fff4d6", duration: 0.4 }
  dusk: { effect: tint, color: "#0a1030", duration: 2.5 }
music:
  moods: { rain: music/rain.ogg, waltz: music/waltz.ogg, slowPiano: music/emlyn.ogg }
volumes: { quiet: 0.4, normal: 0.7 }
sfx:
  doorbell: sfx/doorbell.ogg
  relay: sfx/relay.ogg
  bang: sfx/bang.ogg
  clatter: sfx/clatter.ogg
  strokes: sfx/strokes.ogg
  lateStrokes: sfx/late-strokes.ogg
  switch: sfx/switch.ogg
# Only the clock is voiced.
voice: { pattern: "voice/{voiceKey}.ogg" }
ui:
  title: { text: The Third Stroke, background: bg/title.png, music: music/waltz.ogg }
  ended:
    by: run.ending
    screens:
      precisely:
        title: Precisely
        text: The job took seven hours, and the town has been on time ever since.
        background: bg/ropewalk-dawn.png
      glass:
        title: Breakages
        text: Mr Pask calls on Tuesdays and Fridays, to see to the motor. There is nothing wrong with the motor.
        background: bg/flat-dawn.png
      engaged:
        title: A Call in Progress
        text: Line ten is still lit. Line nine rings in most evenings, and doesn't stay long.
        background: bg/clock-room.png
  theme: { accent: "#e0a850" }
flow:
  newGame: { occasion: start }
