"""The commands. The only user of Hydra and Typer."""
