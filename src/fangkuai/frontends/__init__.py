"""Thin front ends. Each owns a loop, paints, plays sounds and stores texts, and holds no rule or menu."""
