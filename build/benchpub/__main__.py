from benchpub.cli import run

run()
