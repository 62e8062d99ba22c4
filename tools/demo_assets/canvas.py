"""Flat shapes on a grid of 240 by 100 units.

Two units make one half-block in a terminal 120 columns wide, so anything that
must be seen there is at least two units thick and sits on even coordinates.
"""

from PIL import Image, ImageColor, ImageDraw

PIXELS_PER_UNIT = 4
OVERSAMPLE = 3
SCALE = PIXELS_PER_UNIT * OVERSAMPLE


def mix(a, b, amount):
    """The colour `amount` of the way from `a` to `b`."""
    pairs = zip(ImageColor.getrgb(a), ImageColor.getrgb(b))
    return "#%02x%02x%02x" % tuple(round(x + (y - x) * amount) for x, y in pairs)


class Canvas:
    def __init__(self, ground=None, width=240, height=100):
        self.width, self.height = width, height
        size = (width * SCALE, height * SCALE)
        self.image = Image.new("RGB", size, ground) if ground else Image.new("RGBA", size)
        # Pillow blends translucent ink only onto an opaque image.
        self.draw = ImageDraw.Draw(self.image, "RGBA")

    def rect(self, x, y, width, height, colour, radius=0, alpha=1):
        box = [x * SCALE, y * SCALE, (x + width) * SCALE - 1, (y + height) * SCALE - 1]
        if radius:
            self.draw.rounded_rectangle(box, int(radius * SCALE), ink(colour, alpha))
        else:
            self.draw.rectangle(box, ink(colour, alpha))

    def oval(self, x, y, rx, ry, colour, alpha=1):
        self.draw.ellipse(around(x, y, rx, ry), ink(colour, alpha))

    def disc(self, x, y, radius, colour, alpha=1):
        self.oval(x, y, radius, radius, colour, alpha)

    def arc(self, x, y, rx, ry, start, end, width, colour):
        """Angles are degrees clockwise from three o'clock."""
        self.draw.arc(around(x, y, rx, ry), start, end, colour, round(width * SCALE))

    def ring(self, x, y, radius, width, colour):
        self.arc(x, y, radius, radius, 0, 360, width, colour)

    def chord(self, x, y, rx, ry, start, end, colour):
        self.draw.chord(around(x, y, rx, ry), start, end, colour)

    def shape(self, points, colour, alpha=1):
        self.draw.polygon(scaled(points), ink(colour, alpha))

    def line(self, points, width, colour, alpha=1):
        self.draw.line(scaled(points), ink(colour, alpha), round(width * SCALE), joint="curve")
        if alpha == 1:
            for x, y in (points[0], points[-1]):
                self.disc(x, y, width / 2, colour)

    def bands(self, x, y, width, height, colours, count):
        """A top-to-bottom gradient through `colours`, in `count` flat steps."""
        for band in range(count):
            along = band / count * (len(colours) - 1)
            colour = mix(colours[int(along)], colours[int(along) + 1], along % 1)
            top = height * band / count
            self.rect(x, y + top, width, height - top, colour)

    def glow(self, x, y, radius, colour, alpha=0.07):
        for step in (1, 0.75, 0.52, 0.32):
            self.disc(x, y, radius * step, colour, alpha)

    def save(self, path):
        small = self.image.reduce(OVERSAMPLE)
        if small.mode == "RGB":
            small = small.quantize(255, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
        small.save(path, optimize=True)


def ink(colour, alpha):
    return (*ImageColor.getrgb(colour), round(255 * alpha))


def around(x, y, rx, ry):
    return scaled([(x - rx, y - ry), (x + rx, y + ry)])


def scaled(points):
    return [(x * SCALE, y * SCALE) for x, y in points]
