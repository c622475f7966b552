"""Work that goes wrong, in a module that a worker process can import."""

import errno
import os
import signal
import time

from benchpub.publish.workers import Workers


def share(here, elsewhere):
    with Workers() as workers:
        workers.resize(1)
        workers.prepare(dict)
        return workers.share(here, elsewhere, 3)


def fail(*arguments):
    raise OSError(errno.ENOSPC, "No space left on device")


def write_no_run_page(write, path, data):
    if "runs/" in path:
        fail()
    write(path, data)


def die(*arguments):
    os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))


def linger(*arguments):
    print("working", flush=True)
    time.sleep(20)
    print("outlived the build", flush=True)
