"""The arguments and options that several commands take."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from relweave.corpora.formats import FORMATS

Inputs = Annotated[list[Path], Argument(help="Files or folders; - is standard input.")]
ModelName = Annotated[str | None, Option("--model", help="A model or run folder, or a hub name.")]
Out = Annotated[Path | None, Option(help="The file to write, instead of standard output.")]
Format = Annotated[str | None, Option(help=f"One of {', '.join(FORMATS)}; by default detected.")]
Device = Annotated[str, Option(help="auto, cpu, cuda, cuda:1 and so on.")]
Precision = Annotated[str, Option(help="fp32, bf16, or auto for int8 or bf16 where native.")]
Language = Annotated[str, Option(help="Whose rules split text into sentences and words.")]
GivenMentions = Annotated[
    bool, Option("--given-mentions", help="Keep the input's mentions; predict relations only.")
]
TextColumn = Annotated[str | None, Option(help="A table's column of text; by default detected.")]
IdColumn = Annotated[str | None, Option(help="A table's column of ids; by default detected.")]
DateColumn = Annotated[str | None, Option(help="A table's column of dates; by default detected.")]
DateOrder = Annotated[str | None, Option(help="dmy or mdy, for dates such as 01/02/2024.")]
