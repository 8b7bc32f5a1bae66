"""tourmodel export"""

from pathlib import Path
from typing import Annotated

from tourmodel.cli import options
from tourmodel.cli.terminal import note, progress_line
from tourmodel.io.exports.exporting import check_exportable, export
from tourmodel.runtime.atomic import check_not_input

EXAMPLES = """\
tourmodel export 8x8 -o tour.pbtxt -o tour.cnf -o tour.lp
tourmodel export 5x5 --open --start a1 -o tour.hcp
tourmodel export 6x6 --symmetry half-turn -o model.toml"""


@options.with_model_flags
def command(
    flags: options.Flags,
    source: options.Source,
    outputs: Annotated[
        list[Path], options.outputs_option(".pb, .pbtxt, .cnf, .lp, .mps, .hcp, .col, .graphml or .toml")
    ],
    quiet: options.Quiet = False,
) -> None:
    """Write a model for another solver."""
    model = options.load_model(source, flags, quiet)
    for path in outputs:
        check_not_input(path, [source])
        check_exportable(path, model)
    for path in outputs:
        with progress_line(quiet) as show:
            show(f"writing {path}")
            export(model, path)
        if not quiet:
            note(f"Wrote {path}")
