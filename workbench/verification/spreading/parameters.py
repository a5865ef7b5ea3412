"""A parameter set as JSON, which pickles without Sage and can be the key of a worker's cache."""

from json import dumps, loads

from curvescope.hdl.base import generated
from curvescope.hdl.base.design import Parameters
from curvescope.workbench.runtime.cores import plain_parameters


def to_text(parameters: Parameters | None) -> str:
    plain = plain_parameters(parameters)
    return dumps(plain and generated.to_json(plain))


def from_text(text: str) -> Parameters | None:
    return generated.from_json(loads(text))
