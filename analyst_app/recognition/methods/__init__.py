"""The recognition methods. Each is listed in `analyst_app.recognition.registry`."""
