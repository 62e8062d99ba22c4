# No colour, no pictures, and only ASCII around the story's own text.
color: false
ascii: true
styles:
  muted: default
  rule: default
  selected: bold reverse
  read: dim
