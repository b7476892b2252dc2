import os

from hypothesis import settings

os.environ["KERAS_BACKEND"] = "tensorflow"
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")

# The same examples every time, and no deadline for a busy machine to miss.
settings.register_profile("tfgec", derandomize=True, deadline=None, database=None)
settings.load_profile("tfgec")
