# White and yellow on black, with nothing dimmed or slanted.
background: "#000000"
story-colors: false
styles:
  text: "#ffffff"
  muted: "#ffffff"
  rule: "#ffffff"
  accent: "#ffff00"
  heading: "bold #ffff00"
  selected: "bold reverse #ffff00"
  name: "bold #ffff00"
  thought: default
  read: "#a0ffff"
  warning: "bold underline #ffff00"
names: []
