"""Homework that a teacher sets and marks. docs/homework.md says how."""

from slimeml.homework.declaration import Homework

__all__ = ["Homework"]
