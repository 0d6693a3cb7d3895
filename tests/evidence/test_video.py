import gc
import hashlib
import os
import random
import threading
from collections import Counter
from fractions import Fraction
from http.server import BaseHTTPRequestHandler, HTTPServer

import av
import numpy as np
import pytest

from analyst_app.base.errors import Refusal
from analyst_app.base.progress import Cancelled
from analyst_app.evidence.kinds import is_video
from analyst_app.evidence.reading import read_picture, reread
from analyst_app.evidence.video import Video
from analyst_app.evidence.video.stream import Stream
from tests.support.footage import KINDS, counting, number_in, write_video

COUNT = 130


def all_frames(path):
    with Video(path) as video:
        return [video.picture(number).pixels for number in range(len(video))]


def assert_any_route_gives(frames, path):
    route = [*random.Random(1).sample(range(len(frames)), 25), *range(len(frames) - 1, -1, -1)]
    with Video(path) as video:
        for number in route:
            assert np.array_equal(video.picture(number).pixels, frames[number]), number


@pytest.mark.parametrize("kind", KINDS)
def test_frame_n_is_the_nth_frame_however_it_is_reached(kind, tmp_path, monkeypatch):
    path = write_video(tmp_path / "no extension", counting(COUNT), kind)
    assert is_video(path)
    frames = all_frames(path)
    assert [number_in(pixels) for pixels in frames] == list(range(COUNT))
    with av.open(str(path)) as played:
        for pixels, frame in zip(frames, played.decode(video=0), strict=True):
            assert np.abs(pixels - frame.to_ndarray(format="rgb24").astype(int)).mean() < 5
    assert_any_route_gives(frames, path)
    with Video(path) as video:
        assert video.seconds(100) == pytest.approx(4, abs=0.002)
        assert video.rate == pytest.approx(25, abs=0.01)
        monkeypatch.setattr(Stream, "_open", lambda _: pytest.fail("read again from the start"))
        assert [number_in(video.picture(n).pixels) for n in (125, 50, 110)] == [125, 50, 110]


@pytest.mark.parametrize("kind", ["raw h264", "raw h265", "mpeg-ps", "avi", "mkv"])
def test_a_damaged_and_cut_recording_still_repeats_exactly(kind, tmp_path):
    path = write_video(tmp_path / "clip", counting(COUNT), kind)
    content = bytearray(path.read_bytes())
    middle = len(content) // 2
    content[middle : middle + 40] = random.Random(2).randbytes(40)
    path.write_bytes(content[: len(content) * 4 // 5])
    frames = all_frames(path)
    assert 60 < len(frames) < COUNT
    assert number_in(frames[20]) == 20
    assert_any_route_gives(frames, path)


def test_a_raw_stream_carved_from_the_middle_starts_at_its_first_whole_frame(tmp_path):
    content = write_video(tmp_path / "whole", counting(60), "raw h264").read_bytes()
    path = tmp_path / "carved.h264"
    path.write_bytes(content[1500:])
    assert number_in(read_picture(path, 0).pixels) == 15


@pytest.mark.parametrize("kind", ["mp4", "mkv", "avi"])
def test_titles_in_a_recorders_own_encoding_are_no_obstacle(kind, tmp_path):
    def entitle(stream):
        stream.metadata["title"] = stream.container.metadata["title"] = "CAMERA"

    path = write_video(tmp_path / "clip", counting(3), kind, prepare=entitle)
    assert b"CAMERA" in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(b"CAMERA", "Камера".encode("cp1251")))
    assert number_in(read_picture(path, 2).pixels) == 2


def test_frames_hidden_by_an_edit_list_are_not_counted(tmp_path):
    path = write_video(tmp_path / "trimmed.mp4", counting(40), stamps=range(-5, 35))
    assert [number_in(pixels) for pixels in all_frames(path)] == list(range(5, 40))


@pytest.mark.parametrize("kind", ["mp4", "mkv", "mpeg-ts", "avi with mjpeg"])
def test_motion_triggered_recording_keeps_its_gaps(kind, tmp_path):
    path = write_video(tmp_path / "clip", counting(20), kind, stamps=[*range(10), *range(100, 110)])
    with Video(path) as video:
        assert (len(video), video.seconds(9), video.seconds(10)) == (20, 0.36, 4)
        assert (video.frame_at(3.9), video.frame_at(4), video.frame_at(99)) == (9, 10, 19)


def test_joined_recordings_keep_counting_frames_and_time(tmp_path):
    part = write_video(tmp_path / "part", counting(70), "mpeg-ps with h264", crf="35").read_bytes()
    (tmp_path / "joined").write_bytes(part * 3)
    with Video(tmp_path / "joined") as video:
        assert [number_in(video.picture(n).pixels) for n in (209, 69, 70, 150)] == [69, 69, 0, 10]
        assert video.seconds(209) == pytest.approx(209 / 25, abs=0.2)


def test_a_picture_records_its_source_and_can_be_read_again(tmp_path):
    path = write_video(tmp_path / "камера 1.mp4", counting(40))
    picture = read_picture(path, 31, field="bottom", aspect=2.0)
    origin = picture.origin
    assert (origin.path, origin.frame, origin.seconds) == (path, 31, 1.24)
    assert origin.sha256 == hashlib.sha256(path.read_bytes()).hexdigest()
    assert origin.place == "frame 31, 0:00:01.240, bottom field, aspect set to 2:1"
    assert np.array_equal(reread(origin).pixels, picture.pixels)
    write_video(path, counting(41))
    with pytest.raises(Refusal, match="has changed"):
        reread(origin)


def test_memory_holds_only_the_last_few_frames(tmp_path):
    with Video(write_video(tmp_path / "clip.mp4", counting(300), g="250")) as video:
        gc.collect()
        gc.disable()  # The window collects seldom, so nothing may wait for the collector.
        try:
            for number in range(len(video)):
                video.picture(number, "top")
            alive = Counter(type(thing) for thing in gc.get_objects())
        finally:
            gc.enable()
    assert 0 < alive[av.VideoFrame] < 50
    assert 0 < alive[av.Packet] < 50


def test_a_cancelled_read_leaves_later_ones_right(tmp_path):
    calls = iter(range(100))

    def impatient(stage, done, total):
        if next(calls) == 50:
            raise Cancelled

    with Video(write_video(tmp_path / "clip.mp4", counting(80), g="250")) as video:
        with pytest.raises(Cancelled):
            video.picture(70, progress=impatient)
        assert [number_in(video.picture(n).pixels) for n in (2, 70, 69)] == [2, 70, 69]


@pytest.mark.parametrize("hflip", [False, True])
@pytest.mark.parametrize("turns", range(4))
def test_rotation_and_mirroring_are_honoured(turns, hflip, tmp_path):
    upright = list(counting(8))
    stored = [np.rot90(pixels[:, ::-1] if hflip else pixels, -turns) for pixels in upright]
    path = write_video(
        tmp_path / "phone.mov",
        stored,
        prepare=lambda stream: stream.set_display_rotation(90 * turns, hflip=hflip),
    )
    assert np.abs(read_picture(path, 5).pixels - upright[5].astype(int)).mean() < 8


@pytest.mark.parametrize("kind", ["mp4", "mkv", "raw h264"])
@pytest.mark.parametrize(("ratio", "size"), [(2, (320, 96)), (Fraction(1, 2), (160, 192))])
def test_pixel_aspect_is_honoured_and_can_be_overridden(kind, ratio, size, tmp_path):
    def flag(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(ratio)

    path = write_video(tmp_path / "clip", counting(3), kind, prepare=flag)
    assert read_picture(path, 1).size == size
    assert read_picture(path, 1, aspect=16 / 9).size == (171, 96)
    with pytest.raises(Refusal, match="too far"):
        read_picture(path, 1, aspect=1000)


def test_fields_are_separated_without_bleeding_colour(tmp_path):
    path = tmp_path / "interlaced.mp4"
    with av.open(str(path), "w") as output:
        options = {"qp": "1", "x264-params": "tff=1"}
        stream = output.add_stream("libx264", 25, options, width=64, height=64)
        planes = np.empty((3, 64, 64), np.uint8)
        planes[:, 0::2], planes[:, 1::2] = [[[81]], [[90]], [[240]]], [[[41]], [[240]], [[110]]]
        packed = np.concatenate([planes[0], planes[1:, :32, :32].reshape(32, 64)])
        output.mux(stream.encode(av.VideoFrame.from_ndarray(packed, format="yuv420p")))
        output.mux(stream.encode())
    top, bottom = read_picture(path, 0), read_picture(path, 0, field="bottom")
    assert (top.origin.field, top.size) == ("top", (64, 64))
    assert np.abs(top.pixels - np.array([255, 0, 0])).max() < 8
    assert np.abs(bottom.pixels - np.array([0, 0, 255])).max() < 8


@pytest.mark.parametrize("field", ["top", "bottom"])
def test_a_field_keeps_every_line_in_its_place(field, tmp_path):
    ramp = np.broadcast_to(np.arange(0, 256, 8, np.uint8)[:, None, None], (32, 32, 3))
    path = write_video(tmp_path / "ramp.mp4", [ramp], crf="1")
    assert np.abs(read_picture(path, field=field).pixels - ramp.astype(int))[1:-1].max() <= 2


def test_bad_requests_and_bad_files_are_named(tmp_path):
    path = write_video(tmp_path / "clip.mp4", counting(20))
    with pytest.raises(Refusal, match="Choose a frame from 0 to 19"):
        read_picture(path)
    for frame in (-1, 20):
        with pytest.raises(Refusal, match="its frames are 0 to 19"):
            read_picture(path, frame)
    path.write_bytes(path.read_bytes()[:3000])
    with pytest.raises(Refusal, match=r"clip\.mp4 is a truncated or damaged video"):
        read_picture(path, 0)


def test_a_playlist_opens_neither_an_address_nor_another_file(tmp_path):
    requests = []

    class Recorder(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

    write_video(tmp_path / "real.ts", counting(5), "mpeg-ts")
    with HTTPServer(("127.0.0.1", 0), Recorder) as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            for target in (f"http://127.0.0.1:{server.server_port}/a.ts", "real.ts"):
                playlists = {
                    "a.m3u8": f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{target}\n"
                    "#EXT-X-ENDLIST\n",
                    "b.mp4": f"ffconcat version 1.0\nfile '{target}'\n",
                }
                for name, text in playlists.items():
                    (tmp_path / name).write_text(text)
                    with pytest.raises(Refusal, match=name):
                        Video(tmp_path / name)
        finally:
            server.shutdown()
            thread.join()
    assert requests == []


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="this system has no named pipes")
def test_a_pipe_is_refused_without_waiting(tmp_path):
    os.mkfifo(tmp_path / "pipe.mp4")
    assert not is_video(tmp_path / "pipe.mp4")
    for reader in (Video, read_picture):
        with pytest.raises(Refusal, match="pipe or a device"):
            reader(tmp_path / "pipe.mp4")
