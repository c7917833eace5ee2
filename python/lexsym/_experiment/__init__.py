"""The `lexsym-experiment` command. Its flags, settings files and JSON are the public interface."""
