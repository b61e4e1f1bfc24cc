"""The workbook, the add-in and their set-up."""
