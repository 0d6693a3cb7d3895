"""What recorders and phones do to video."""

from dataclasses import replace
from fractions import Fraction
from functools import partial

import av
import numpy as np
import pillow_heif
import pytest
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from analyst_app.base.errors import Refusal
from analyst_app.evidence.contents import Footage, contents
from analyst_app.evidence.formats import hdr
from analyst_app.evidence.picture import Viewing
from analyst_app.evidence.reading import read_picture, reread
from analyst_app.evidence.video import Video
from analyst_app.storage.case.records import picture_key
from tests.support.footage import counting, number_in, write_video
from tests.support.stills import encoded

COLOURS = np.array([[200, 150, 120], [30, 30, 30], [60, 90, 190], [190, 50, 40]], np.uint8)
BARS = np.tile(COLOURS.repeat(16, 0), (64, 1, 1))


def error(picture):
    return np.abs(picture.pixels[32, 8::16] - COLOURS.astype(int)).max()


def write_samples(path, codec, planes, layout, options=None, **tags):
    """`planes` are Y, U and V at full size. `tags` go to the container, and to some codecs."""
    with av.open(str(path), "w") as output:
        stream = output.add_stream(codec, rate=25, options=options, width=64, height=64)
        for name, value in {"pix_fmt": layout, **tags}.items():
            setattr(stream.codec_context, name, value)
        frame = av.VideoFrame(64, 64, layout)
        for plane, samples in zip(frame.planes, planes, strict=True):
            step = 64 // plane.width
            rows = np.zeros((plane.height, plane.line_size // samples.itemsize), samples.dtype)
            rows[:, : plane.width] = samples[::step, ::step]
            plane.update(rows)
        output.mux([*stream.encode(frame), *stream.encode()])
    return path


def yuv(signal, red, blue):
    luma = signal @ [red, 1 - red - blue, blue]
    return luma, (signal[..., 2] - luma) / (2 - 2 * blue), (signal[..., 0] - luma) / (2 - 2 * red)


def remux(target, *sources, prepare=None):
    """Each source as a stream of its own, without encoding it again."""
    with av.open(str(target), "w") as output:
        opened = [av.open(str(source)) for source in sources]
        streams = [output.add_stream_from_template(each.streams.video[0]) for each in opened]
        if prepare:
            prepare(streams[-1])
        for source, stream in zip(opened, streams, strict=True):
            for number, packet in enumerate(p for p in source.demux() if p.size):
                if packet.dts is None:
                    packet.pts, packet.dts, packet.time_base = number, number, Fraction(1, 25)
                packet.stream = stream
                output.mux(packet)
            source.close()
    return target


def scanned(video):
    return list(video.pass_through(range(len(video)), Viewing(), lambda frame: True))


@pytest.mark.parametrize("transfer", [hdr.PQ, hdr.HLG])
def test_hdr_gives_the_scenes_own_colours(transfer, tmp_path):
    to_2020 = [[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]]
    nits = 203 * (BARS / 255) ** 2.4 @ np.transpose(to_2020)
    if transfer == hdr.PQ:
        power = (nits / 10_000) ** (2610 / 16384)
        signal = ((3424 / 4096 + 2413 / 128 * power) / (1 + 2392 / 128 * power)) ** (2523 / 32)
    else:
        scene = nits / 1000 * (nits @ [0.2627, 0.6780, 0.0593] / 1000)[..., None] ** (-1 / 6)
        upper = 0.17883277 * np.log((12 * scene - 0.28466892).clip(1e-9)) + 0.55991073
        signal = np.where(scene <= 1 / 12, np.sqrt(3 * scene), upper)
    y, u, v = yuv(signal, 0.2627, 0.0593)
    planes = [np.rint(p).astype(np.uint16) for p in (64 + 876 * y, 512 + 896 * u, 512 + 896 * v)]
    tags = {"color_trc": transfer, "color_primaries": 9, "colorspace": 9, "color_range": 1}
    options = {"qp": "4"}
    path = write_samples(tmp_path / "a.mov", "libx264", planes, "yuv420p10le", options, **tags)
    picture = read_picture(path)
    assert error(picture) <= 3
    assert np.array_equal(reread(picture.origin).pixels, picture.pixels)
    assert error(reread(replace(picture.origin, revision=1))) > 25
    Image.fromarray(np.rint(255 * signal).astype(np.uint8)).save(
        path, "PNG", pnginfo=coded(transfer)
    )
    assert error(read_picture(path)) <= 6
    still = pillow_heif.from_bytes(
        "RGB", (64, 64), np.rint(255 * signal).astype(np.uint8).tobytes()
    )
    still.save(path, quality=-1, chroma=444, color_primaries=9, transfer_characteristics=transfer)
    assert error(read_picture(path)) <= 12


def coded(transfer):
    chunks = PngInfo()
    chunks.add(b"cICP", bytes([9, transfer, 0, 1]))
    return chunks


@pytest.mark.parametrize(
    ("codec", "suffix"),
    [("ffv1", "mkv"), ("libx264", "mkv"), ("libx264", "mp4"), ("libx265", "mkv"), ("mpeg4", "mkv")],
)
def test_colours_that_only_the_container_states(codec, suffix, tmp_path):
    def tag(stream):
        codec = stream.codec_context
        codec.color_range, codec.colorspace, codec.color_trc, codec.color_primaries = 2, 1, 1, 1

    y, u, v = yuv(BARS.astype(float), 0.2126, 0.0722)
    planes = [np.rint(plane).astype(np.uint8) for plane in (y, 128 + u, 128 + v)]
    options = {"x265-params": "log-level=none:pools=none", "qmax": "4", "qmin": "2"}
    bare = write_samples(tmp_path / "bare.nut", codec, planes, "yuv420p", options)
    picture = read_picture(remux(tmp_path / f"tagged.{suffix}", bare, prepare=tag))
    as_released = reread(replace(picture.origin, revision=1))
    assert error(picture) <= 4 < error(as_released)
    assert picture_key(picture.origin) != picture_key(as_released.origin)


@pytest.mark.parametrize("suffix", ["mkv", "mp4", "ts"])
def test_each_camera_is_offered(suffix, tmp_path):
    frames = list(counting(60))
    clips = write_video(tmp_path / "1", frames[:20]), write_video(tmp_path / "2", frames[20:])
    path = remux(tmp_path / f"both.{suffix}", *clips)
    assert list(contents(path)) == [Footage(None), Footage(2)]
    for stream, first in ((None, 0), (2, 20)):
        with Video(path, stream=stream) as video:
            pictures = [video.picture(n) for n in (18, 2)]
            assert [number_in(each.pixels) - first for each in pictures] == [18, 2]
            assert number_in(np.dstack([scanned(video)[5].grey] * 3)) == first + 5
        assert np.array_equal(reread(pictures[0].origin).pixels, pictures[0].pixels)
    assert read_picture(path, 30).origin.label.startswith(f"both.{suffix}, camera 2, frame 30")
    with pytest.raises(Refusal, match="no camera 3"):
        Video(path, stream=3)


@pytest.mark.parametrize(
    ("stored", "shown"),
    [((640, 720), (1280, 720)), ((704, 288), (704, 528)), ((352, 288), (384, 288))],
)
def test_a_recorders_size_with_no_flag_gets_its_usual_shape(stored, shown, tmp_path):
    def square(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(1)

    frames = [np.zeros((*stored[::-1], 3), np.uint8)]
    picture = read_picture(path := write_video(tmp_path / "bare", frames))
    assert (picture.size, reread(picture.origin).size) == (shown, shown)
    assert "aspect assumed to be" in picture.origin.place
    assert reread(replace(picture.origin, aspect=None)).size == stored
    assert read_picture(path, aspect=stored[0] / stored[1]).size == stored
    assert read_picture(write_video(tmp_path / "flagged", frames, prepare=square)).size == stored


@pytest.mark.parametrize(
    ("kind", "suffix"),
    [("raw h264", ""), ("raw h265", ""), ("raw h264", "mkv"), ("raw h265", "mkv")],
)
def test_shape_and_interlacing_may_change_on_the_way(kind, suffix, tmp_path):
    def flag(aspect, stream):
        stream.codec_context.sample_aspect_ratio = Fraction(aspect)

    def part(pixels, aspect=1, **options):
        options |= (
            {"x265-params": "log-level=none:pools=none:bframes=0", "bf": "0"} if suffix else {}
        )
        return write_video(
            tmp_path / "part", [pixels] * 6, kind, prepare=partial(flag, aspect), **options
        ).read_bytes()

    wide = np.hstack([BARS, BARS])
    woven = {"x264-params": "interlaced=1"} if kind == "raw h264" else {}
    path = tmp_path / "joined"
    path.write_bytes(part(BARS, 2) + part(wide) + part(wide, **woven) + part(wide, 2))
    if suffix:  # Left to itself, FFmpeg gives the container the aspect of any frame that it probed.
        path = remux(path.with_suffix(f".{suffix}"), path, prepare=partial(flag, 2))
    with Video(path) as video:
        pictures = [video.picture(n) for n in range(len(video))]
        assert [each.size for each in pictures] == [(128, 64)] * 18 + [(256, 64)] * 6
        assert [each.grey.shape[::-1] for each in scanned(video)] == [p.size for p in pictures]
    assert [n for n, p in enumerate(pictures) if p.origin.field] == [*range(12, 18)] * bool(woven)
    assert reread(pictures[8].origin).size == (128, 64)
    assert reread(replace(pictures[8].origin, revision=1)).size == (256, 64)


@pytest.mark.parametrize(
    ("name", "before"),
    [
        ("web", b"--myboundary\r\nContent-Type: image/jpeg\r\nContent-Length: 1\r\n\r\n"),
        ("photo.jpg", b""),
        ("carved.mjpg", b"a recorder's own header"),
    ],
)
def test_jpegs_one_after_another_are_a_video(name, before, tmp_path):
    frames = (before + encoded(pixels, "JPEG") + b"\r\n" for pixels in counting(30))
    (tmp_path / name).write_bytes(b"".join(frames))
    assert [number_in(read_picture(tmp_path / name, n).pixels) for n in (29, 0, 14)] == [29, 0, 14]


def test_a_phones_clock_runs_on_from_the_start(tmp_path):
    def stamp(stream):
        stream.container.metadata["com.apple.quicktime.creationdate"] = "2024-03-09T21:15:00+0100"

    def stamped(path):
        with av.open(str(path), "w", options={"movflags": "use_metadata_tags"}) as output:
            stream = output.add_stream("mpeg4", rate=1, width=64, height=64)
            stamp(stream)
            for _ in range(3):
                output.mux(stream.encode(av.VideoFrame.from_ndarray(BARS)))
        return path

    assert (
        read_picture(stamped(tmp_path / "a.mov"), 2).origin.own_clock == "2024-03-09 21:15:02.000"
    )
    assert read_picture(write_video(tmp_path / "b", [BARS])).origin.recorded_at is None
