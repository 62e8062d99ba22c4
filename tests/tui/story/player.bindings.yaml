bindingsVersion: "0.53"
canvas: { width: 200, height: 100 }
# The tests that want pictures draw these files themselves.
backgrounds:
  jetty: { image: jetty.png }
characters:
  ines: { nameColor: "#f2b56b", sprite: { default: ines.png } }
anchors: { left: { x: 0.25 }, right: { x: 0.75 } }
actions:
  enter: { effect: fadeIn, duration: 0.2 }
  leave: { effect: fadeOut, duration: 0.2 }
vfx:
  flash: { effect: flash, duration: 0.2 }
textStyles:
  loud: { fontWeight: bold }
ui:
  title: { text: The Ferry, background: jetty.png }
  ended:
    by: run.ending
    screens:
      across: { title: The Far Bank, text: The goose gets off first., background: jetty.png }
flow:
  newGame: { occasion: start }
