"""The strip under a video probe: timeline, display settings and face tracks."""

from analyst_app.ui.video.strip import VideoStrip

__all__ = ["VideoStrip"]
