# Ink on paper.
background: "#faf5e9"
styles:
  text: "#2b2724"
  muted: "#766e62"
  rule: "dim #766e62"
  accent: "#a04a1c"
  heading: "bold #a04a1c"
  selected: "bold #a04a1c"
  read: "#4c5c78"
  warning: "bold #b3261e"
names: ["#9c4a12", "#1d5f9c", "#39702a", "#8a3d8a", "#7a6200", "#0f6e68", "#b03048", "#5548b8"]
