"""Video with exact frames. Importing this loads FFmpeg, so import it on use."""

from analyst_app.evidence.video.reader import Video

__all__ = ["Video"]
