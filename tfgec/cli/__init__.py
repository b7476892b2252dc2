"""The tfgec command: a file for each subcommand."""
