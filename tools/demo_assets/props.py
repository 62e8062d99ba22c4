"""Things that appear in more than one picture, and the colours they share."""

import math

from canvas import mix

INK = "#12152b"
LAMP = "#ffd479"
CREAM = "#f4e9cf"
BRASS = "#c8923c"
RED = "#d8433a"
GLASS = "#9fd8cf"

NIGHT_SKY = ["#0d1233", "#1b2a5a", "#35477c"]
DAWN_SKY = ["#5a6fae", "#e39a9a", "#ffd9a0"]


def dial(c, x, y, radius, hour, face=CREAM, rim=INK):
    """A clock face that shows `hour`, which may have a fraction."""
    c.disc(x, y, radius, rim)
    c.disc(x, y, radius * 0.84, face)
    for turn, length in ((hour / 12, 0.45), (hour % 1, 0.66)):
        angle = turn * math.tau
        tip = (x + math.sin(angle) * radius * length, y - math.cos(angle) * radius * length)
        c.line([(x, y), tip], max(1.4, radius * 0.14), INK)


def glass_disc(c, x, y, radius, tracks):
    """One of the clock's discs. The one without tracks holds the three strokes."""
    c.disc(x, y, radius, GLASS)
    c.disc(x, y, radius * 0.88, mix(GLASS, INK, 0.68))
    for track in range(tracks):
        c.ring(x, y, radius * (0.72 - 0.26 * track), radius * 0.1, mix(GLASS, INK, 0.25))
    if not tracks:
        # The third mark is late.
        for degrees in (-140, -100, -42):
            dx, dy = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
            c.disc(x + dx * radius * 0.6, y + dy * radius * 0.6, radius * 0.12, LAMP)
    c.disc(x, y, radius * 0.17, BRASS)


def bottle(c, x, base, height, milk):
    """A milk bottle, filled to the fraction `milk`."""
    wide, neck = height * 0.2, height * 0.1
    shoulder, top = base - height * 0.6, base - height
    left = [(x - wide, base), (x - wide, shoulder), (x - neck, base - height * 0.82), (x - neck, top)]
    c.shape(left + [(2 * x - px, py) for px, py in reversed(left)], "#a9c4c4")
    c.rect(x - wide, base - height * milk, wide * 2, height * milk, "#fffdf4")
    c.rect(x - neck * 1.3, top, neck * 2.6, height * 0.07, CREAM)


def window(c, x, y, width, height, sky, frame):
    c.rect(x - 2, y - 2, width + 4, height + 4, frame)
    c.bands(x, y, width, height, sky, 6)


def glazing_bars(c, x, y, width, height, colour):
    c.rect(x + width / 2 - 1, y, 2, height, colour)
    c.rect(x, y + height // 4 * 2, width, 2, colour)


def pendant(c, x, drop, spread, floor):
    """A hanging lamp and its cone of light."""
    c.shape([(x - 7, drop), (x + 7, drop), (x + spread, floor), (x - spread, floor)], LAMP, 0.13)
    c.rect(x - 1, 0, 2, drop - 5, INK)
    c.disc(x, drop, 3, "#fff3c9")
    c.chord(x, drop, 9, 7, 180, 360, "#2f6b5e")
