"""The backgrounds."""

import random

from canvas import Canvas, mix
from props import (
    BRASS, CREAM, DAWN_SKY, GLASS, INK, LAMP, NIGHT_SKY, RED,
    bottle, dial, glass_disc, glazing_bars, pendant, window,
)


def ropewalk(dawn, hour):
    c = Canvas(INK)
    c.bands(0, 0, 240, 84, DAWN_SKY if dawn else NIGHT_SKY, 14)
    if dawn:
        c.glow(134, 66, 44, "#fff3c9", 0.14)
        c.disc(134, 66, 9, "#fff3c9")
    far, brick, unlit = ("#b9829a", "#7d4a5c", "#4a3452") if dawn else ("#222f5e", "#3a2947", "#1b1a36")
    for x, top in ((104, 62), (118, 72), (140, 70), (150, 58)):
        c.rect(x, top, 24, 84 - top, far)
    exchange(c, brick, unlit, dawn, hour)
    for index, x in enumerate((160, 190, 220)):
        wall = mix(brick, INK, 0.15 + 0.14 * (index % 2))
        top = 36 + 4 * (index % 2)
        c.rect(x + 20, top - 14, 4, 12, wall)
        c.shape([(x, 84), (x, top), (x + 15, top - 10), (x + 30, top), (x + 30, 84)], wall)
        for wx in (x + 4, x + 18):
            c.rect(wx, 46, 8, 12, unlit)
        c.rect(x + 4, 66, 8, 18, unlit)
        c.rect(x + 16, 66, 10, 10, unlit)
    c.glow(168, 52, 18, LAMP)
    c.rect(164, 46, 8, 12, "#ffb27a")
    c.line([(104 + 6 * i, 42 + 6 * (1 - (i / 5 - 1) ** 2) + i * 0.3) for i in range(11)], 1, LAMP, 0.6)
    c.rect(0, 84, 240, 16, "#5c4563" if dawn else "#141833")
    c.rect(0, 84, 240, 2, far)
    for x, width in ((76, 24), (164, 8)):
        for row, y in enumerate((88, 92, 96)):
            c.rect(x + 2 * row - 2, y, width, 2, LAMP, alpha=0.42 - 0.12 * row)
    van(c, 116, dawn)
    if not dawn:
        rain = random.Random(9)
        for _ in range(80):
            x, y = rain.uniform(0, 244), rain.uniform(-6, 92)
            c.line([(x, y), (x - 2, y + 9)], 0.5, "#b8ccff", 0.3)
    return c


def exchange(c, brick, unlit, dawn, hour):
    stone = mix(brick, CREAM, 0.22)
    c.rect(8, 32, 96, 52, brick)
    c.shape([(40, 32), (40, 12), (56, 2), (72, 12), (72, 32)], brick)
    c.rect(6, 32, 100, 2, stone)
    dial(c, 56, 20, 10, hour, CREAM, stone)
    for x in (14, 28, 42, 56):
        c.rect(x, 42, 8, 16, unlit)
    for x in (14, 28, 42):
        c.rect(x, 66, 8, 12, unlit)
    c.rect(76, 66, 20, 18, stone)
    c.rect(80, 68, 12, 16, "#2f6b5e")
    if not dawn:
        c.glow(86, 50, 30, LAMP)
    c.rect(74, 40, 24, 20, mix(LAMP, unlit, 0.5) if dawn else LAMP)
    glazing_bars(c, 74, 40, 24, 20, brick)


def van(c, x, ticket):
    paint = "#e8dfe0" if ticket else "#8d9bc4"
    c.shape([(x, 92), (x, 76), (x + 26, 76), (x + 33, 84), (x + 36, 85), (x + 36, 92)], paint)
    c.shape([(x + 20, 78), (x + 25, 78), (x + 30, 84), (x + 20, 84)], INK)
    c.rect(x, 86, 36, 2, RED)
    for wheel in (x + 8, x + 28):
        c.disc(wheel, 93, 3.6, INK)
    if ticket:
        c.rect(x + 26, 80, 4, 4, "#ffe23d")


def room(wall, dado, floor):
    c = Canvas(wall)
    c.rect(0, 60, 240, 28, dado)
    c.rect(0, 60, 240, 2, mix(dado, INK, 0.4))
    c.rect(0, 88, 240, 12, floor)
    return c


def clock_room():
    c = room("#1f4447", "#17333a", "#33222b")
    window(c, 172, 10, 44, 40, NIGHT_SKY, "#122a30")
    glazing_bars(c, 172, 10, 44, 40, "#122a30")
    c.glow(100, 44, 92, LAMP, 0.045)
    c.shape([(52, 88), (148, 88), (166, 100), (34, 100)], LAMP, 0.12)
    c.rect(48, 22, 104, 68, "#5e3324")
    c.chord(100, 23, 20, 21, 180, 360, "#5e3324")
    dial(c, 100, 15, 10, 1, CREAM, BRASS)
    c.rect(52, 26, 96, 40, BRASS)
    c.rect(54, 28, 92, 36, "#20202e")
    c.rect(54, 42, 92, 2, "#7a5a30")
    for index, x in enumerate((66.5, 89, 111, 133.5)):
        c.glow(x, 59, 9, LAMP, 0.16)
        glass_disc(c, x, 43, 10.5, 2 if index < 3 else 0)
        c.rect(x - 2, 58, 4, 4, LAMP, radius=1)
    for x in (54, 116):
        c.rect(x, 70, 30, 16, "#48261d")
    c.disc(100, 78, 8, BRASS)
    for y in (74, 78):
        c.rect(95, y, 10, 2, "#48261d")
    c.rect(6, 24, 34, 24, INK)
    for line in range(40):
        x, y = 8 + line % 8 * 4, 26 + line // 8 * 4
        c.rect(x, y, 2, 2, "#39415a")
    c.glow(9, 31, 7, LAMP, 0.18)
    c.rect(8, 30, 2, 2, "#fff3c9")
    c.rect(16, 56, 14, 20, "#b9b39f")
    c.rect(22, 62, 2, 10, INK)
    c.rect(18, 58, 10, 6, RED, radius=1)
    return c


def frame_room():
    c = Canvas("#0e1426")
    wires = random.Random(4)
    c.shape([(0, 100), (108, 58), (132, 58), (240, 100)], "#1b2440")
    c.rect(112, 34, 16, 24, "#27365c")
    # Racks recede to the middle of the picture, far ones first.
    for depth in (0.14, 0.22, 0.34, 0.52, 0.76, 1.08):
        top, height, width = 46 - 58 * depth, 116 * depth, 22 * depth
        for side in (-1, 1):
            x = 120 + side * 102 * depth - width / 2
            c.rect(x, top, width, height, mix("#16203c", "#3c527a", min(depth, 1)))
            for row in range(12):
                colour = wires.choice(["#7fa6c4", "#b9b39f", "#a8605a", "#5f9e8f"])
                faded = mix("#16203c", colour, min(0.25 + depth * 0.6, 0.85))
                c.rect(x + width * 0.15, top + height * (row + 0.3) / 12, width * 0.7, height / 30, faded)
    c.shape([(118, 100), (60, 30), (40, 62), (104, 100)], LAMP, 0.07)
    c.glow(44, 47, 30, LAMP, 0.08)
    c.line([(44, 47), (58, 62), (76, 66), (96, 60), (110, 50), (120, 46)], 1.6, "#ff9b4a")
    c.rect(36, 44, 12, 4, "#fff3c9")
    c.shape([(60, 64), (66, 65), (65, 75), (58, 74)], CREAM)
    return c


def canteen():
    c = room("#4d5340", "#2f4640", "#2b2530")
    for x in range(0, 240, 16):
        c.rect(x, 88, 8, 6, "#4c4048")
        c.rect(x + 8, 94, 8, 6, "#4c4048")
    window(c, 176, 12, 48, 34, NIGHT_SKY, "#2b3028")
    glazing_bars(c, 176, 12, 48, 34, "#2b3028")
    for x in (172, 196, 220):
        for level in range(6):
            y = 80 - level * 6
            c.rect(x, y, 16, 2, "#b4553f")
            c.rect(x, y + 2, 2, 6, INK)
            c.rect(x + 14, y - 10, 2, 18, INK)
    c.rect(0, 58, 58, 30, "#5e3324")
    c.rect(0, 56, 60, 4, "#b9b39f")
    c.rect(12, 30, 20, 26, "#aab4bd", radius=3)
    c.rect(16, 32, 4, 22, "#e6eef0")
    c.rect(20, 26, 4, 4, INK)
    c.rect(32, 46, 6, 2, INK)
    c.rect(44, 50, 6, 6, "#3f7fe0")
    pendant(c, 118, 14, 52, 96)
    for x, bottom in ((88, 96), (146, 90)):
        c.rect(x, 68, 4, bottom - 68, "#48261d")
    c.rect(82, 64, 74, 4, "#e0b46a")
    c.rect(138, 90, 20, 6, RED)
    c.rect(140, 92, 18, 2, CREAM)
    bottle(c, 108, 64, 20, 0.4)
    c.rect(122, 56, 8, 8, CREAM)
    c.ring(131, 60, 3, 1.2, CREAM)
    return c


def flat(dawn):
    wall = "#b9776f" if dawn else "#5a3047"
    c = room(wall, mix(wall, INK, 0.25), "#3a2430")
    for x in range(4, 240, 12):
        c.rect(x, 0, 4, 60, CREAM, alpha=0.05)
    window(c, 92, 8, 48, 42, DAWN_SKY if dawn else NIGHT_SKY, CREAM if dawn else "#a08a88")
    c.shape([(92, 50), (92, 30), (104, 30), (104, 20), (111, 14), (118, 20), (118, 30), (134, 30), (134, 50)],
            "#7d4a5c" if dawn else INK)
    c.disc(111, 23, 3, CREAM)
    if not dawn:
        c.rect(122, 36, 8, 8, LAMP)
    for x, side in ((84, 1), (148, -1)):
        c.shape([(x, 4), (x + 14 * side, 4), (x + 6 * side, 40), (x + 8 * side, 58), (x, 58)], "#c8923c")
    c.oval(150, 95, 64, 5, "#7d3a3f")
    if dawn:
        c.shape([(94, 52), (140, 52), (196, 100), (100, 100)], "#fff3c9", 0.16)
    else:
        c.glow(206, 26, 70, LAMP, 0.06)
    c.rect(205, 30, 2, 62, BRASS)
    c.shape([(198, 14), (214, 14), (220, 32), (192, 32)], CREAM if dawn else LAMP)
    armchair(c, 142)
    c.rect(104, 72, 24, 2, "#8a5232")
    c.rect(114, 74, 4, 20, "#5e3324")
    if dawn:
        glass_disc(c, 116, 62, 10, 0)
    else:
        c.shape([(108, 72), (111, 62), (121, 62), (124, 72)], RED)
        c.disc(116, 67, 3, CREAM)
        c.line([(123, 70), (132, 80), (142, 78), (152, 66)], 1.2, RED)
        c.rect(150, 60, 28, 12, CREAM, radius=4)
        c.arc(164, 64, 11, 7, 180, 360, 3, RED)
        for x in (155, 173):
            c.oval(x, 64, 4, 2.6, RED)
    return c


def armchair(c, x):
    c.rect(x + 4, 36, 36, 44, "#2f7a6b", radius=9)
    c.rect(x + 14, 36, 16, 8, CREAM)
    c.rect(x + 4, 72, 36, 18, "#26665b")
    for arm in (x - 2, x + 36):
        c.rect(arm, 62, 10, 30, "#3a917d", radius=4)


def roof():
    c = Canvas(INK)
    c.bands(0, 0, 240, 60, NIGHT_SKY, 10)
    sky = random.Random(61)
    for _ in range(26):
        c.rect(sky.randrange(0, 240, 2) + 0.4, sky.randrange(0, 44, 2) + 0.4, 1.2, 1.2, CREAM)
    c.glow(112, 20, 34, GLASS, 0.05)
    c.disc(112, 20, 9, CREAM)
    c.rect(0, 56, 240, 44, "#1d3563")
    for row, y in enumerate(range(58, 74, 4)):
        c.rect(106 - 2 * row + 4 * (row % 2), y, 10 + 4 * row, 2, CREAM, alpha=0.6 - 0.1 * row)
    c.shape([(28, 37), (96, 28), (96, 46)], LAMP, 0.14)
    c.rect(0, 56, 44, 4, INK)
    c.shape([(24, 56), (26, 40), (30, 40), (32, 56)], "#b9c0d8")
    c.rect(26, 36, 4, 4, LAMP)
    for x in range(-10, 240, 30):
        top = sky.randrange(72, 82, 2)
        c.shape([(x, 100), (x, top), (x + 15, top - 9), (x + 30, top), (x + 30, 100)], "#171a38")
        c.rect(x + 20, top - 12, 4, 10, "#171a38")
    c.glow(66, 82, 14, LAMP, 0.1)
    c.rect(62, 78, 8, 8, "#ffb27a")
    c.rect(0, 92, 240, 8, "#3a2947")
    c.rect(0, 90, 240, 2, "#6a5570")
    return c


def pictures():
    yield "bg/ropewalk", ropewalk(dawn=False, hour=11.92)
    yield "bg/ropewalk-dawn", ropewalk(dawn=True, hour=6.75)
    yield "bg/clock-room", clock_room()
    yield "bg/frame-room", frame_room()
    yield "bg/canteen", canteen()
    yield "bg/flat", flat(dawn=False)
    yield "bg/flat-dawn", flat(dawn=True)
    yield "bg/roof", roof()
