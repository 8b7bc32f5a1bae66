"""The command. Each module imports the library inside its function, to keep `--help` quick."""
