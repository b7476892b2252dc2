"""An offline English grammar corrector."""
