"""The sprites. Heads are large, because a face gets about twenty half-blocks."""

from canvas import Canvas
from props import BRASS, CREAM, INK, RED

MIDDLE = 40
MOUTH = "#6b2430"

# How far each brow's inner and outer ends sit above their resting place.
BROWS = {"neutral": (0, 0), "happy": (2, 1.5), "sad": (2, -2), "stern": (-3, 1.5), "worried": (4.5, 1)}


def both_sides(offset):
    return (MIDDLE - offset, -1), (MIDDLE + offset, 1)


def eyes(c, y, emotion, brow):
    inner, outer = BROWS[emotion]
    for x, side in both_sides(8):
        if emotion == "happy":
            c.arc(x, y + 2, 3.8, 3.8, 185, 355, 2, INK)
        elif emotion == "sad":
            c.arc(x, y - 0.5, 3.8, 3, 5, 175, 2, INK)
        elif emotion == "worried":
            c.disc(x, y, 4, "#ffffff")
            c.disc(x, y, 1.8, INK)
        else:
            c.oval(x - 0.5, y, 2.1, 2.0 if emotion == "stern" else 2.7, INK)
        c.line([(x - 3.5 * side, y - 7 - inner), (x + 4 * side, y - 7 - outer)], 2.4, brow)


def mouth(c, y, emotion, colour):
    if emotion == "happy":
        c.chord(MIDDLE, y - 1.5, 6, 5, 0, 180, colour)
    elif emotion == "worried":
        c.oval(MIDDLE, y + 0.5, 2.6, 3, colour)
    elif emotion == "sad":
        c.arc(MIDDLE, y + 3, 5, 4, 205, 335, 2, colour)
    else:
        half = 2.5 if emotion == "stern" else 4
        c.line([(MIDDLE - half, y), (MIDDLE + half, y)], 2, colour)


def pask(emotion, coat):
    c = Canvas(width=80, height=92)
    skin, shade, hair = "#e9b48c", "#cf8f6c", "#e4e4ea"
    c.rect(8, 60, 64, 60, "#4a6aa8" if coat else "#c98f2e", radius=20)
    c.rect(33, 52, 14, 12, shade)
    if coat:
        c.rect(24, 56, 32, 10, RED, radius=4)
        c.rect(44, 62, 8, 24, "#b8332f")
        for y in (74, 84):
            c.disc(36, y, 1.8, BRASS)
    else:
        c.shape([(28, 60), (52, 60), (40, 86)], CREAM)
        c.line([(27, 61), (40, 87), (53, 61)], 2.4, "#96651f")
        c.line([(40, 87), (40, 92)], 2.4, "#96651f")
        c.rect(56, 76, 2, 8, INK)
    for x, _ in both_sides(18):
        c.oval(x, 24, 5, 9, hair)
        c.oval(x, 35, 4.5, 5.5, shade)
    c.rect(22, 6, 36, 53, skin, radius=17)
    eyes(c, 30, emotion, "#6f6470")
    mouth(c, 51, emotion, MOUTH)
    c.chord(MIDDLE, 47, 11, 7, 180, 360, hair)
    c.oval(MIDDLE, 38, 3.6, 4.4, "#d9846c")
    if coat:
        c.chord(MIDDLE, 16, 21, 15, 180, 360, "#6b5a48")
        c.rect(16, 14, 44, 4, "#4d4036", radius=2)
    else:
        c.oval(33, 11.5, 5, 2, "#f7d2b0")
    return c


def dilys(emotion):
    c = Canvas(width=80, height=88)
    skin, shade, hair = "#f2c6a8", "#d9a086", "#dcd6f0"
    c.rect(13, 62, 54, 60, "#3d78b0", radius=19)
    c.shape([(30, 62), (50, 62), (46, 88), (34, 88)], "#e58a9a")
    c.rect(34, 54, 12, 12, shade, radius=3)
    for x, y in ((31, 65), (34.5, 69), (40, 71), (45.5, 69), (49, 65)):
        c.disc(x, y, 2.1, "#fffdf4")
    for x, y in ((21, 34), (20, 24), (26, 14), (36, 10), (46, 10), (55, 14), (60, 24), (59, 34)):
        c.disc(x, y, 8, hair)
    c.oval(MIDDLE, 37, 18, 22, skin)
    for x, y in ((27, 17), (35, 14), (44, 14), (53, 17)):
        c.disc(x, y, 6.5, hair)
    for x, side in both_sides(8):
        c.oval(x + 3 * side, 46, 3.6, 2.6, "#ee9f98")
        c.disc(x + 11 * side, 45, 2, "#fffdf4")
        c.disc(x, 36, 6.6, "#fbe6d6")
        c.ring(x, 36, 7, 1.2, "#b8506a")
    c.line([(39, 35), (41, 35)], 1.2, "#b8506a")
    eyes(c, 36, emotion, "#7d7398")
    c.oval(MIDDLE, 44, 2.2, 1.8, shade)
    mouth(c, 51, emotion, "#b52f45")
    return c


def pictures():
    for emotion in BROWS:
        yield f"cast/pask-{emotion}", pask(emotion, coat=False)
        yield f"cast/pask-coat-{emotion}", pask(emotion, coat=True)
        if emotion != "worried":
            yield f"cast/dilys-{emotion}", dilys(emotion)
