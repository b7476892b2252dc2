"""This network scores corrections and makes none, so it is no system by itself."""

from tfgec.smt.rerank import refuse_as_system as load

__all__ = ["load"]
