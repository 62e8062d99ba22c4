occasions:
  start: { select: first, description: The fair opens. }
