# Warm text on a blue-black page.
background: "#14161c"
styles:
  text: "#e6e1d6"
  muted: "#858b99"
  rule: "dim #6c7386"
  accent: "#e6b566"
  heading: "bold #e6b566"
  selected: "bold #f5d08c"
  read: "#a9b8cc"
  warning: "bold #f08878"
