"""The product as an organisation runs it: web servers, workers and the schedule, each alone."""

import signal

from tests.support.stack import Stack, answers_health_check
from tests.support.waiting import eventually, free_port


class Part:
    """One `advisor` process, which can be started again after it has ended."""

    def __init__(self, stack, *arguments):
        self.stack = stack
        self.arguments = arguments
        self.process = None

    def start(self):
        self.process = self.stack.spawn(*self.arguments)

    def signal(self, number):
        self.process.send_signal(number)

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    def stop(self):
        self.signal(signal.SIGTERM)
        return self.process.wait(60)


class Cluster(Stack):
    """`url` is the first web server's, and `urls` has them all. They share one log."""

    def __init__(self, folder, webs=1, workers=1, **environment):
        super().__init__(folder, **environment)
        ports = [self.port, *(free_port() for _ in range(webs - 1))]
        self.urls = [f"http://127.0.0.1:{port}" for port in ports]
        self.webs = [Part(self, "web", "--port", str(port)) for port in ports]
        self.workers = [Part(self, "worker") for _ in range(workers)]
        self.schedule = Part(self, "schedule")

    @property
    def parts(self):
        return [*self.webs, *self.workers, self.schedule]

    def migrate(self):
        self.skip_migrating()
        self.run("migrate", "--skip-checks", check=True)

    def start(self):
        self.migrate()
        try:
            for part in self.parts:
                part.start()
            eventually(self.is_healthy, 120)
        except BaseException:
            self.stop()
            raise

    def stop(self):
        for part in self.parts:
            part.kill()

    def is_healthy(self):
        assert all(part.process.poll() is None for part in self.parts), self.log
        return all(map(answers_health_check, self.urls))
