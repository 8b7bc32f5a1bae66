"""Set puzzles that one numbering fits, grade them by deduction, and write them to be printed or played."""
