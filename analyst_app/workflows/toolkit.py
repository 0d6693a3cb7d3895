"""The model and network that a job runs with."""

from analyst_app.recognition.model import GenericModel, Toolkit
from analyst_app.storage.model_file import shipped_model
from analyst_app.storage.networks import active_network


def load_toolkit(model: GenericModel | None = None) -> Toolkit:
    """This generic model, or the shipped one, with the user's network if one is installed."""
    return Toolkit(model or shipped_model(), active_network())
