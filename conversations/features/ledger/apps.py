from importlib import import_module

from django.apps import AppConfig


class LedgerConfig(AppConfig):
    name = "conversations.features.ledger"

    def import_models(self) -> None:
        """Answers and plans have their tables beside the code that uses them."""
        super().import_models()
        for part in ["asking", "money"]:
            import_module(f"{self.name}.{part}.models")
