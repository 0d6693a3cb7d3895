"""The model and network that a job runs with."""

from functools import cache

from analyst_app.base.locations import resource
from analyst_app.faces.covering import Covering
from analyst_app.recognition.models import GenericModel, Models
from analyst_app.storage.model_file import load_model, shipped_model
from analyst_app.workflows.locate import shipped_refiner
from analyst_app.workflows.network_setup import network_in_use

COVERING_COMPONENT = "covering"


def load_models(model: GenericModel | None = None) -> Models:
    """This generic model, or the shipped one, with the user's network if one is installed."""
    return Models(model or shipped_model(), network_in_use(), shipped_refiner(), shipped_covering())


@cache
def shipped_covering() -> Covering:
    return Covering(load_model(resource("covering.npz")).components[COVERING_COMPONENT])
