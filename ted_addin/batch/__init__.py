"""Reading, recalculating and patching workbooks without Excel."""
