occasions:
  start: { select: first, description: The van pulls up. }
  slotStart: { select: first, description: The clock reaches the next hour. }
  visit:
    select: first
    target: { prefix: place, entity: place }
    description: The reader goes somewhere.
