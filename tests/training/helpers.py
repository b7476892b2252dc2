from tensorboard.backend.event_processing.plugin_event_accumulator import EventAccumulator
from tensorboard.util.tensor_util import make_ndarray


def events(run):
    return EventAccumulator(str(run / "logs"), {"tensors": 0}).Reload()


def curve(run, tag):
    """A logged value by step."""
    logged = events(run).Tensors(tag)
    return {event.step: make_ndarray(event.tensor_proto).item() for event in logged}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
