"""Seals prompts and attachments as evidence, and decides what is published of them."""
