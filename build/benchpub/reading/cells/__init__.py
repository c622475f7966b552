"""From the text of cells to typed values, in the spellings that people use."""
