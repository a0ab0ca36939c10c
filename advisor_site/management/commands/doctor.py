from typing import Any

from django.core.management.base import BaseCommand, CommandError

from advisor_site.stack.diagnosis import findings


class Command(BaseCommand):
    help = "Check the database, broker, worker and models, and say how to mend each."

    def handle(self, **options: Any) -> None:
        problems = 0
        for finding in findings():
            mark = self.style.ERROR("FAIL") if finding.remedy else self.style.SUCCESS("ok  ")
            self.stdout.write(f"{mark}  {finding.subject}: {finding.fact}")
            if finding.remedy:
                problems += 1
                self.stdout.write(f"      {finding.remedy}")
        if problems:
            self.stdout.flush()
            raise CommandError(f"Problems found: {problems}.")
