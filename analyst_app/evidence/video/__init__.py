"""Video with exact frames. Importing this loads FFmpeg, so import it on use."""

from analyst_app.evidence.video.reader import Video
from analyst_app.evidence.video.stream import streams_of

__all__ = ["Video", "streams_of"]
