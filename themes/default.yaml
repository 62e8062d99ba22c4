# Keeps the terminal's own text and background colours. The other colours are made
# lighter or darker to suit that background.
styles:
  text: default
  muted: "#8a8a8a"
  rule: "dim #8a8a8a"
  accent: "#e0a458"
  heading: "bold #e0a458"
  selected: "bold #e0a458"
  name: bold
  thought: italic
  distant: default
  read: "#9fb0c4"
  warning: "bold #f07868"
names: ["#e8a87c", "#7cb8e8", "#9ccc8c", "#d8a0d8", "#e0c870", "#70ccc4", "#f09098", "#b0a8f0"]
