"""The model and network that a job runs with."""

from analyst_app.recognition.models import GenericModel, Models
from analyst_app.storage.model_file import shipped_model
from analyst_app.workflows.network_setup import network_in_use


def load_models(model: GenericModel | None = None) -> Models:
    """This generic model, or the shipped one, with the user's network if one is installed."""
    return Models(model or shipped_model(), network_in_use())
