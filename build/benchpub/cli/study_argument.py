from pathlib import Path

import click

study_argument = click.argument(
    "study", default=".", type=click.Path(exists=True, file_okay=False, path_type=Path)
)
