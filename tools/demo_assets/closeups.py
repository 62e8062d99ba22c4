"""The event pictures and the title."""

from canvas import Canvas
from props import BRASS, CREAM, INK, LAMP, NIGHT_SKY, RED, bottle, glass_disc

SEPIA = "#3a2420"
SKIN = "#f2c6a0"


def disc():
    c = Canvas(BRASS, width=120)
    c.rect(2, 2, 116, 96, "#20202e")
    c.glow(60, 50, 47, LAMP, 0.08)
    glass_disc(c, 60, 50, 42, 0)
    c.arc(60, 50, 32, 32, 25, 75, 2, "#6f9c9c")
    return c


def studio():
    """The ninth of June 1961, between the second stroke and the third."""
    c = Canvas("#a86a3c")
    c.glow(120, 44, 128, "#ffe2a0", 0.16)
    c.rect(108, 4, 24, 8, RED, radius=2)
    c.rect(112, 7, 16, 2, CREAM)
    young_dilys(c, 58)
    emlyn(c, 184)
    c.rect(0, 88, 240, 12, SEPIA)
    c.rect(95, 56, 2, 32, SEPIA)
    c.rect(90, 38, 12, 20, SEPIA, radius=5)
    for y in (42, 46, 50):
        c.rect(92, y, 8, 2, "#b9b39f")
    bottle(c, 128, 88, 32, 0.4)
    c.line([(168, 76), (156, 74), (151, 62)], 8, CREAM)
    c.line([(150, 58), (138, 47)], 2, "#5b6470")
    c.oval(136, 45, 3.6, 3, "#5b6470")
    c.disc(150, 58, 4.6, SKIN)
    return c


def young_dilys(c, x):
    c.rect(x - 24, 66, 48, 50, "#3d78b0", radius=16)
    c.rect(x - 5, 56, 10, 14, "#d9a086", radius=4)
    c.oval(x - 2, 24, 19, 20, SEPIA)
    for side in (-1, 1):
        c.oval(x + 15 * side - 2, 46, 7, 11, SEPIA)
    c.oval(x + 1, 43, 15, 18, SKIN)
    c.chord(x, 33, 18, 12, 170, 350, SEPIA)
    c.arc(x - 1, 30, 18, 12, 200, 340, 2.4, "#e58a9a")
    face(c, x + 4, 42)
    c.chord(x + 4, 52, 4.4, 3.6, 0, 180, "#b52f45")


def emlyn(c, x):
    c.rect(x - 25, 62, 50, 50, CREAM, radius=16)
    c.shape([(x - 8, 62), (x + 8, 62), (x + 22, 66), (x + 20, 90), (x - 16, 90), (x - 16, 66)], "#5f7a4a")
    c.shape([(x - 8, 62), (x + 8, 62), (x, 76)], CREAM)
    c.rect(x - 1.5, 63, 3, 11, RED)
    c.rect(x - 5, 52, 10, 11, "#d9a086")
    for side in (-1, 1):
        c.oval(x + 19 * side, 38, 7, 8, "#ec8f7c")
    c.oval(x, 37, 15, 20, SKIN)
    c.chord(x, 27, 16, 14, 175, 365, "#8a3c1e")
    c.shape([(x - 4, 15), (x + 2, 6), (x + 4, 14), (x + 10, 9), (x + 9, 18)], "#8a3c1e")
    face(c, x - 3, 37)
    c.oval(x - 3, 49, 2.2, 2.6, "#6b2430")


def face(c, x, y):
    for side in (-1, 1):
        c.oval(x + 6 * side, y, 2, 2.7, INK)
        c.oval(x + 8 * side, y + 6.5, 3, 2, "#ee9f98")


def title():
    """Two strokes on the beat, and one a little after."""
    c = Canvas(INK)
    c.bands(0, 0, 240, 100, NIGHT_SKY, 10)
    c.glow(58, 50, 62, LAMP, 0.05)
    glass_disc(c, 58, 50, 38, 0)
    c.rect(106, 49, 124, 2, "#5a6fae")
    for x in (128, 162, 196):
        c.rect(x - 1, 34, 2, 32, "#5a6fae")
    for x, colour in ((128, LAMP), (162, LAMP), (206, "#ff8f8f")):
        c.glow(x, 50, 17, colour, 0.1)
        c.disc(x, 50, 6, colour)
    return c


def pictures():
    yield "cg/disc", disc()
    yield "cg/studio", studio()
    yield "bg/title", title()
