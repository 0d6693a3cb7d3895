"""Adding photos to a gallery: the preview, its questions, and the enrolment."""
