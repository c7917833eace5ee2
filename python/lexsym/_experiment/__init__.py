"""The `lexsym-experiment` command, which trains a model with each method and prints the scores.

Start at `runner`. It gets the flags from `command`, and the cells of the experiment (`plan`) from
those or from a settings file (`spec`, `typed`). A `trial` is one cell with one seed. `task` reads
its rows, `methods` augments them, and `parsing`, `tagging` or `visual` trains and scores the model.
`table` prints the results. A result's file is named by a hash of its rows and settings, so a run
can be resumed. Only the flags, the settings files and the JSON are public.
"""
