"""The lowest floor: errors, numbers, wording, files, the clock and the compiler."""
