"""Which tracks show one person. Mixing two people is far worse than splitting one."""

from analyst_app.recognition.grouping.comparing import likeness, likeness_to_later
from analyst_app.recognition.grouping.linkage import group
from analyst_app.recognition.grouping.scale import LikenessScale, alike_bar
from analyst_app.recognition.grouping.summary import TrackSummary, track_template

__all__ = [
    "LikenessScale",
    "TrackSummary",
    "alike_bar",
    "group",
    "likeness",
    "likeness_to_later",
    "track_template",
]
