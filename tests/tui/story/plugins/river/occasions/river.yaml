occasions:
  start: { select: first, description: The road ends at the river. }
  visit:
    select: first
    target: { prefix: place, entity: place }
    description: The reader goes somewhere.
