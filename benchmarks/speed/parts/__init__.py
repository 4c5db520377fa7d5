"""The rows of the table. Each module has a `measure(bench)` that returns a `Result`."""
