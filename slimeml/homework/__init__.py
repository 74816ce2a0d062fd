"""Homework that a teacher sets and marks. docs/homework.md says how."""

from slimeml.homework.declaration import Homework
from slimeml.homework.examples import Examples

__all__ = ["Examples", "Homework"]
