"""A first start's tables. Replaying every migration would be half of that start's time."""

from django.apps import apps
from django.db import connection
from django.db.migrations import RunPython, RunSQL
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.state import ProjectState


def create_if_empty() -> None:
    """In one transaction: today's tables, and then only the migrations' own code and SQL."""
    if connection.vendor != "sqlite" or connection.introspection.table_names():
        return
    executor = MigrationExecutor(connection)
    plan = executor.migration_plan(executor.loader.graph.leaf_nodes())
    today = ProjectState.from_apps(apps)
    with connection.schema_editor() as editor:
        editor.create_model(executor.recorder.Migration)
        for model in apps.get_models():
            if model._meta.can_migrate(connection):
                editor.create_model(model)
        for migration, _ in plan:
            for step in migration.operations:
                if isinstance(step, RunPython | RunSQL):
                    step.database_forwards(migration.app_label, editor, today, today)
            executor.record_migration(migration)  # type: ignore[call-arg, arg-type]
