"""What tools/translate.py is made of. docs/translating.md describes the method.

The English is walked by one function, which calls `translate(text, context, note)` on each piece.
So the same walk collects the texts for a catalogue, and writes an edition.
"""
