"""Homework that a teacher sets and marks."""
