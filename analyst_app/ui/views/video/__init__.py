"""The strip under a video probe: timeline, display settings and face tracks."""

from analyst_app.ui.views.video.strip import VideoStrip

__all__ = ["VideoStrip"]
