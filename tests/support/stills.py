"""One picture in every form that evidence comes in."""

import struct
import zipfile
import zlib
from io import BytesIO

import cv2
import nistitl
import numpy as np
import pillow_heif
from PIL import ExifTags, Image

_STORED_AS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_90,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_270,
}


def encoded(pixels, kind, mode=None, orientation=1, **options):
    image = Image.fromarray(np.ascontiguousarray(pixels))
    if orientation != 1:
        exif = Image.Exif()
        exif[ExifTags.Base.Orientation] = orientation
        options["exif"] = exif.tobytes()
        image = image.transpose(_STORED_AS[orientation])
    if kind == "HEIF":
        pillow_heif.register_heif_opener()
        options["enc_params"] = {"preset": "ultrafast"}
    file = BytesIO()
    (image.convert(mode) if mode else image).save(file, kind, **options)
    return file.getvalue()


def deep(pixels, suffix, bits, colour):
    """`bits` of data in a 16-bit file."""
    samples = cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR if colour else cv2.COLOR_RGB2GRAY)
    samples = np.rint(samples * ((2**bits - 1) / 255)).astype(np.uint16)
    return cv2.imencode(suffix, samples)[1].tobytes()


def deep_tiff(pixels, orientation):
    """12-bit colour with an orientation, which neither Pillow nor OpenCV writes."""
    stored = np.asarray(Image.fromarray(pixels).transpose(_STORED_AS[orientation]))
    data = (stored.astype("<u2") << 4).tobytes()
    height, width = stored.shape[:2]
    tags = {256: width, 257: height, 258: 16, 259: 1, 262: 2, 273: 8, 274: orientation, 277: 3}
    tags |= {278: height, 279: len(data)}
    table = b"".join(struct.pack("<HHII", tag, 4, 1, value) for tag, value in tags.items())
    header = struct.pack("<4sI", b"II*\0", 8 + len(data))
    return header + data + struct.pack("<H", len(tags)) + table + bytes(4)


def nist_file(details, images, domain=None):
    """Type-2 fields, and each Type-10 record's fields, by number."""
    message = nistitl.Message()
    message.TOT = "CAR"
    message[0].TCN, message[0].DAT = "0001", "20200101"
    if domain:
        message[0]._13 = domain
    for number, fields in enumerate([details, *images]):
        record = nistitl.AsciiRecord(10 if number else 2)
        record.IDC = number
        for tag, value in fields.items():
            setattr(record, f"_{tag}", value)
        message += record
    return message.NIST


def _form(make, *arguments, **options):
    return lambda pixels: make(pixels, *arguments, **options)


FORMS = {
    **{
        f"{kind} {mode}": _form(encoded, kind, mode)
        for kind, modes in {
            "JPEG": ("RGB", "L", "CMYK"),
            "PNG": ("RGB", "L", "P", "RGBA", "LA"),
            "TIFF": ("RGB", "L", "P", "RGBA", "CMYK", "YCbCr", "F"),
            "BMP": ("RGB", "L", "P", "RGBA"),
            "GIF": ("P", "L"),
            "WEBP": ("RGB", "RGBA"),
            "HEIF": ("RGB",),
            "AVIF": ("RGB",),
            "JPEG2000": ("RGB", "L"),
            "PPM": ("RGB", "L"),
        }.items()
        for mode in modes
    },
    "JPEG progressive": _form(encoded, "JPEG", progressive=True),
    "JPEG2000 bare": _form(encoded, "JPEG2000", no_jp2=True),
    "TIFF compressed": _form(encoded, "TIFF", compression="tiff_lzw"),
    **{
        f"{kind} orientation {number}": _form(encoded, kind, orientation=number)
        for kind in ("JPEG", "PNG", "TIFF", "WEBP", "HEIF")
        for number in _STORED_AS
    },
    **{
        f"{suffix} {bits}-bit {'RGB' if colour else 'L'}": _form(deep, suffix, bits, colour)
        for suffix in (".png", ".tif", ".pnm", ".jp2")
        for bits in (10, 12, 16)
        for colour in (False, True)
    },
    **{f"12-bit TIFF orientation {number}": _form(deep_tiff, number) for number in _STORED_AS},
    "NIST": lambda pixels: nist_file({}, [{3: "FACE", 11: "JPEGB", 999: encoded(pixels, "JPEG")}]),
}


def paged(kind, *pages, **options):
    """A TIFF or a PDF."""
    first, *others = map(Image.fromarray, pages)
    first.save(file := BytesIO(), kind, save_all=True, append_images=others, **options)
    return file.getvalue()


def zipped(members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(file := BytesIO(), "w", method) as archive:
        for name, content in members.items() if isinstance(members, dict) else members:
            archive.writestr(name, content)
    return file.getvalue()


def tiff_16(planes, photometric, order="<", deflate=False, orientation=1):
    """One strip for each plane, as scientific cameras and scanners write."""
    strips = [plane.astype(f"{order}u2").tobytes() for plane in planes]
    strips = list(map(zlib.compress, strips)) if deflate else strips
    sizes, (height, width), count = list(map(len, strips)), planes[0].shape, len(planes)
    tags = {256: [width], 257: [height], 258: [16] * count, 259: [8 if deflate else 1]}
    tags |= {262: [photometric], 273: [8 + sum(sizes[:n]) for n in range(count)]}
    tags |= {274: [orientation], 277: [count], 278: [height], 279: sizes, 284: [1 + (count > 1)]}
    body, entries = b"".join(strips), b""
    for tag, values in tags.items():
        value = values[0] if len(values) == 1 else 8 + len(body)
        entries += struct.pack(f"{order}HHII", tag, 4, len(values), value)
        body += struct.pack(f"{order}{len(values)}I", *values)
    header = (b"II" if order == "<" else b"MM") + struct.pack(f"{order}HI", 42, 8 + len(body))
    return header + body + struct.pack(f"{order}H", len(tags)) + entries + bytes(4)


def planar_tiff(pixels, **options):
    return tiff_16(pixels.transpose(2, 0, 1).astype(int) * 257, 2, **options)
