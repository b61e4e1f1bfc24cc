"""The worksheet functions, as xlwings calls them."""
