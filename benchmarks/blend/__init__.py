"""How `auto_blend` was designed and judged."""
